package dev.pool.core.settings;

/** What becomes of a task when every thread is busy and the queue is full. After shutdown, every policy throws. */
public enum RejectionPolicy {
    /** The submitter gets a {@code RejectedExecutionException}. */
    ABORT,
    /** The submitter runs the task. */
    CALLER_RUNS,
    /** The task is dropped and its future fails. */
    DISCARD,
    /** The task that has waited longest is dropped to make room, and its future fails. */
    DISCARD_OLDEST,
    /** The submitter waits for room, up to {@code block-timeout}. */
    BLOCK
}
