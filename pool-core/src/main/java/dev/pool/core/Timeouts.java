package dev.pool.core;

import dev.pool.core.settings.SettingText;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a pool needs once it has a task with {@link Deadlines}. Submitters and workers each set alarms of their own. */
final class Timeouts {
    /** A message, with all that it depends on. */
    private record Wording(@Nullable String name, boolean ran, boolean own, long nanos, String message) {
        boolean fits(@Nullable String name, boolean ran, boolean own, long nanos) {
            return this.ran == ran && this.own == own && this.nanos == nanos && Objects.equals(this.name, name);
        }
    }

    final Alarms queue = new Alarms(Task::expireWaiting);
    final Alarms run = new Alarms(Task::expireRunning);

    /** Tasks expire in bursts, and wording each one's end afresh would cost more than ending it. */
    private volatile @Nullable Wording last;

    /** Says why a task has expired. */
    String explain(Task task) {
        Deadlines deadlines = Objects.requireNonNull(task.deadlines);
        boolean ran = task.hasStarted();
        boolean own = (ran ? task.options.runTimeout : task.options.queueTimeout) != null;
        long nanos = ran ? deadlines.runNanos : deadlines.queueNanos;
        Wording known = last;
        if (known != null && known.fits(task.options.name, ran, own, nanos)) {
            return known.message;
        }
        String key = ran ? "run-timeout" : "queue-timeout";
        String message = task.pool.ledger.alerts.subject + (ran ? " interrupted " : " never started ")
                + Endings.describe(task) + ": it passed its " + key + " of " + SettingText.of(Duration.ofNanos(nanos))
                + ". Raise " + (own ? "the task's " : task.pool.keyPrefix) + key + " if that is too short.";
        last = new Wording(task.options.name, ran, own, nanos, message);
        return message;
    }
}
