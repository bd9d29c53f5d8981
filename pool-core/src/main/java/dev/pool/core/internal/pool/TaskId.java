package dev.pool.core.internal.pool;

import dev.pool.core.internal.task.TaskWorkerState;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;

/**
 * Names one run of one task, at no cost to the task: a worker starts no two at one time, unless the first takes none.
 *
 * @param startedAt by {@link System#nanoTime}
 */
public record TaskId(long threadId, long startedAt) {
    public static TaskId of(PoolSnapshot pool, RunningTask task) {
        return new TaskId(id(task.thread()), pool.nanoTime() - task.runNanos());
    }

    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    private static long id(Thread thread) {
        return thread.getId();
    }

    /** Interrupts the task if it still runs, and says whether it did. The task's own return decides its outcome. */
    public boolean interruptIn(BuiltPool pool) {
        return pool.engine().workers.list().stream()
                .filter(worker -> id(worker.thread()) == threadId)
                .anyMatch(worker -> TaskWorkerState.of(worker).interrupt(startedAt));
    }
}
