package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.Alarms.Alarm;
import org.jspecify.annotations.Nullable;

/** A task's timeouts, as they stood when it was submitted, and their alarms. Zero means no limit. */
final class Deadlines {
    final long queueNanos;
    final long runNanos;

    /** Set by the submitter, which may be later than the task's start. */
    private volatile @Nullable Alarm queueAlarm;

    /** Set and cancelled by the worker. */
    private @Nullable Alarm runAlarm;

    private Deadlines(long queueNanos, long runNanos) {
        this.queueNanos = queueNanos;
        this.runNanos = runNanos;
    }

    /** Returns null if neither limit applies, so that such a task pays nothing. */
    static @Nullable Deadlines of(TaskOptions options, Limits limits) {
        long queue =
                options.queueTimeout == null ? limits.queueTimeoutNanos() : NANOSECONDS.convert(options.queueTimeout);
        long run = options.runTimeout == null ? limits.runTimeoutNanos() : NANOSECONDS.convert(options.runTimeout);
        return queue == 0 && run == 0 ? null : new Deadlines(queue, run);
    }

    /** Sets the alarm and then reads the state; whoever ends the wait does the reverse, so one of them cancels it. */
    void watchQueue(Task task) {
        if (queueNanos != 0 && task.isWaiting()) {
            queueAlarm = task.pool.timeouts().queue.set(task, task.submittedAt, queueNanos);
            if (!task.isWaiting()) {
                stopWatchingQueue();
            }
        }
    }

    boolean waitedTooLong(Task task) {
        return queueNanos != 0 && System.nanoTime() - task.submittedAt > queueNanos;
    }

    void stopWatchingQueue() {
        cancel(queueAlarm);
    }

    void watchRun(Task task) {
        if (runNanos != 0) {
            runAlarm = task.pool.timeouts().run.set(task, System.nanoTime(), runNanos);
        }
    }

    void stopWatchingRun() {
        cancel(runAlarm);
    }

    private static void cancel(@Nullable Alarm alarm) {
        if (alarm != null) {
            alarm.cancel();
        }
    }
}
