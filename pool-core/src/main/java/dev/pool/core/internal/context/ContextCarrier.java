package dev.pool.core.internal.context;

import org.jspecify.annotations.Nullable;

/**
 * Carries thread-local state from a task's submitter to the thread that runs it. It is in force around the task, its
 * decorator and the callbacks of its future.
 */
public interface ContextCarrier {
    /** Called on the submitter. Null stands for an empty context, and lets the pool keep nothing beside the task. */
    @Nullable
    Object capture();

    /** Called before every task, with null too. Returns what {@link #reset} needs. */
    @Nullable
    Object restore(@Nullable Object captured);

    /** Leaves the thread as it was before {@link #restore}. */
    void reset(@Nullable Object previous);
}
