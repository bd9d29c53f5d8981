package dev.pool.core.internal.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Limits;
import dev.pool.core.internal.engine.Termination;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.Helpers;
import dev.pool.core.stats.Outcome;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Gives tasks their {@link Deadlines}, and expires those that pass them.
 *
 * <p>The timer's thread serves every pool, so it only decides. A future's callbacks and an interrupt can both block, and
 * each kind has this pool's own helper threads, so that neither holds up the other.
 */
public final class Timeouts {
    /** An interrupt blocks only while it closes a stalled channel, so this is about how many of those may overlap. */
    private static final int MOST_INTERRUPTERS = 128;

    private final Engine engine;
    private final OutcomeRecorder recorder;
    private final Executor callbacks;
    private final Executor interrupts = new Helpers("pool-interrupter-", MOST_INTERRUPTERS);

    public Timeouts(Engine engine, OutcomeRecorder recorder, Executor callbacks) {
        this.engine = engine;
        this.recorder = recorder;
        this.callbacks = callbacks;
    }

    /** Returns null if neither limit applies, so that such a task pays nothing. */
    @Nullable
    Deadlines deadlinesFor(Task task) {
        TaskOptions options = task.options;
        Limits limits = engine.limits();
        boolean hasOptions = options != TaskOptions.NONE;
        // Someone may be waiting for a plain Runnable in a way that we cannot see, and would never hear that it was
        // dropped.
        long queue = nanos(options.queueTimeout(), hasOptions || task.future != null ? limits.queueTimeoutNanos() : 0);
        long run = nanos(options.runTimeout(), options.isEndless() ? 0 : limits.runTimeoutNanos());
        if ((queue | run) == 0 || Task.isForeignFuture(task)) {
            return null;
        }
        Deadlines deadlines = new Deadlines(queue, run, hasOptions || task.future == null || task.future.completable);
        deadlines.queueAlarm = queue == 0 ? null : new QueueAlarm(task);
        deadlines.runAlarm = run == 0 ? null : new RunAlarm(task);
        return deadlines;
    }

    private static long nanos(@Nullable Duration own, long ofPool) {
        return own == null ? ofPool : NANOSECONDS.convert(own);
    }

    private final class QueueAlarm extends Alarm implements Runnable {
        private final Task task;

        QueueAlarm(Task task) {
            this.task = task;
        }

        @Override
        protected void ring() {
            callbacks.execute(this);
        }

        @Override
        public void run() {
            try (Termination.Hold hold = engine.termination.hold()) {
                if (task.tryEndWaiting(Outcome.EXPIRED)) {
                    engine.remove(task);
                    recorder.count(task, Outcome.EXPIRED);
                    recorder.publish(task, Outcome.EXPIRED);
                }
            }
        }
    }

    private final class RunAlarm extends Alarm implements Runnable {
        private final Task task;

        RunAlarm(Task task) {
            this.task = task;
        }

        /**
         * A task that was cancelled without an interrupt gets one too. The alarm rings again if it runs out of memory,
         * and may then hand a job off twice, which does no harm.
         */
        @Override
        protected void ring() {
            task.tryEndRunning(Outcome.EXPIRED);
            interrupts.execute(task::interruptWorker);
            if (task.outcome() == Outcome.EXPIRED) {
                callbacks.execute(this);
            }
        }

        @Override
        public void run() {
            try (Termination.Hold hold = engine.termination.hold()) {
                recorder.publish(task, Outcome.EXPIRED);
            }
        }
    }
}
