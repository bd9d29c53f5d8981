package dev.pool.core.stats;

import org.jspecify.annotations.Nullable;

/**
 * A task that a worker is running.
 *
 * @param name the task's name
 * @param thread the worker
 * @param runNanos how long it has run
 * @param submitterId the id of the thread that submitted it, or 0 if the pool does not know
 * @param endless whether it is meant to run until it is stopped
 * @param interrupt whether the pool has interrupted it, or will
 * @param awaits the task on whose future it is blocked in {@code get} or {@code join}, or null
 */
public record RunningTask(
        String name,
        Thread thread,
        long runNanos,
        long submitterId,
        boolean endless,
        Interrupt interrupt,
        @Nullable Awaited awaits) {
    /** What the pool does to stop a task. */
    public enum Interrupt {
        /** Nothing. */
        NONE,
        /** Its run timeout will interrupt it. */
        PENDING,
        /** It has been interrupted: by its run timeout, a cancellation or an operator. */
        SENT
    }

    /**
     * The unfinished task of some pool for which a worker waits.
     *
     * @param pool the name of that task's pool
     * @param name that task's name
     * @param runner the thread that runs it, or null while it is queued
     * @param timed whether some timeout will end the wait
     */
    public record Awaited(
            String pool, String name, @Nullable Thread runner, boolean timed) {}
}
