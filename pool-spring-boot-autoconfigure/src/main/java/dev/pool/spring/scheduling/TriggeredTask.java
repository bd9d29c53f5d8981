package dev.pool.spring.scheduling;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.internal.schedule.Recurrence;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/**
 * A task whose times come from a {@link Trigger}, such as a cron expression. The scheduler orders each call of one of its
 * methods after the last, so it needs no lock.
 */
public final class TriggeredTask implements Runnable, Recurrence {
    private final Runnable task;
    private final Trigger trigger;
    private final SimpleTriggerContext context;

    private @Nullable Instant scheduled;

    /**
     * Makes the task, and asks the trigger nothing yet.
     *
     * @param task what to run
     * @param trigger when
     * @param clock the scheduler's
     */
    public TriggeredTask(Runnable task, Trigger trigger, Clock clock) {
        this.task = task;
        this.trigger = trigger;
        this.context = new SimpleTriggerContext(clock);
    }

    @Override
    public void run() {
        Instant started = now();
        task.run();
        context.update(scheduled, started, now());
        scheduled = null;
    }

    @Override
    public long nextDelay() {
        if (scheduled != null) {
            context.update(scheduled, now(), now()); // A timeout has skipped that run, or cut it short.
        }
        scheduled = trigger.nextExecution(context);
        return scheduled == null ? NEVER : Math.max(0, NANOSECONDS.convert(Duration.between(now(), scheduled)));
    }

    private Instant now() {
        return context.getClock().instant();
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
