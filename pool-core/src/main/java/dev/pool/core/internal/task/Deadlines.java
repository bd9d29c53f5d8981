package dev.pool.core.internal.task;

import dev.pool.core.internal.timer.Alarm;
import org.jspecify.annotations.Nullable;

/** A task's timeouts as they stood when it was submitted, and their alarms. Zero, with no alarm, means no limit. */
final class Deadlines {
    final long queueNanos;
    final long runNanos;

    /** Made before the task is admitted, so that setting them cannot fail. */
    @Nullable
    Alarm queueAlarm;

    @Nullable
    Alarm runAlarm;

    /**
     * Whether someone would learn that the task had expired. Until then the queue timeout is held back: frameworks submit
     * tasks whose futures they never read, and wait for those in some other way.
     */
    private volatile boolean hasReader;

    Deadlines(long queueNanos, long runNanos, boolean hasReader) {
        this.queueNanos = queueNanos;
        this.runNanos = runNanos;
        this.hasReader = hasReader;
    }

    void noteReader(Task task) {
        if (!hasReader) {
            hasReader = true;
            startQueueAlarm(task);
        }
    }

    /**
     * Sets the alarm and then reads the state; whoever ends the wait does the reverse, so one of them cancels it. Returns
     * false if the timer's thread cannot start.
     */
    boolean startQueueAlarm(Task task) {
        if (queueAlarm == null || !hasReader || !task.isWaiting()) {
            return true;
        }
        boolean running = queueAlarm.setOnceMemoryAllows(Alarm.dueIn(task.submittedAt, queueNanos));
        if (!task.isWaiting()) {
            queueAlarm.cancel();
        }
        return running;
    }

    boolean waitedTooLong(Task task) {
        return queueNanos != 0 && hasReader && System.nanoTime() - task.submittedAt > queueNanos;
    }

    void cancelQueueAlarm() {
        if (queueAlarm != null) {
            queueAlarm.cancel();
        }
    }

    /** Returns false if the timer's thread cannot start. */
    boolean startRunAlarm() {
        return runAlarm == null || runAlarm.setOnceMemoryAllows(Alarm.dueIn(System.nanoTime(), runNanos));
    }

    void cancelRunAlarm() {
        if (runAlarm != null) {
            runAlarm.cancel();
        }
    }
}
