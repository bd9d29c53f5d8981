package dev.pool.core.stats;

/**
 * A task that waits for a thread.
 *
 * @param name the task's name
 * @param waitNanos how long it has waited, or 0 if the pool does not know
 * @param submitterId the id of the thread that submitted it, or 0 if the pool does not know
 * @param mayBeAwaited whether its future has waiters or dependent stages, or is someone else's and so may have
 */
public record QueuedTask(String name, long waitNanos, long submitterId, boolean mayBeAwaited) {}
