package dev.pool.core;

import dev.pool.core.stats.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A built pool's hooks, by composition. Methods are called from many threads at once, and under no lock of the pool.
 * What one throws is logged and harms no task.
 *
 * <p>Each {@code task} is the {@code Runnable} that {@code execute} was given, or the future that {@code submit}
 * returned.
 */
public interface PoolListener {
    /**
     * Called on a worker before it runs a task.
     *
     * @param worker the current thread
     * @param task the task
     */
    default void beforeExecute(Thread worker, Runnable task) {}

    /**
     * Called on the worker after the task has returned. As in the JDK, a future keeps its own failure.
     *
     * @param task the task
     * @param thrown what its {@code run} threw, or null
     */
    default void afterExecute(Runnable task, @Nullable Throwable thrown) {}

    /**
     * Called on the worker after {@link #afterExecute}, with the times that the statistics record.
     *
     * @param name the task's name in the statistics
     * @param waitNanos from submission to start, or -1 for a plain task on the program's own queue
     * @param runNanos from start to return
     */
    default void taskTimed(String name, long waitNanos, long runNanos) {}

    /**
     * Called once for every task, when its outcome is counted.
     *
     * @param task the task
     * @param outcome how it ended
     */
    default void taskEnded(Runnable task, Outcome outcome) {}

    /** Called once, when the pool has ended and before {@code awaitTermination} returns. */
    default void terminated() {}
}
