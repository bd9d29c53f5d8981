package dev.pool.core.stats;

/** Where a pool is in its life. It only moves down this list, and may skip {@link #SHUTDOWN} or {@link #STOP}. */
public enum RunState {
    /** Takes new tasks and runs queued ones. */
    RUNNING,
    /** Takes no new task, and finishes the queued ones. */
    SHUTDOWN,
    /** Starts no task, and has interrupted the running ones. */
    STOP,
    /** Has no thread left, and is running the {@code terminated} hook. */
    TIDYING,
    /** Has ended. */
    TERMINATED
}
