package dev.pool.core.internal.task;

import org.jspecify.annotations.Nullable;

/**
 * One call of a user's rejection handler, confined to its thread. A task that the handler gives back to the same pool
 * during the call is still the one submission, and has not been rejected.
 */
final class HandlerCall {
    final Runnable rejected;

    /** The entry that has taken the rejected one's place, and will get its outcome. */
    @Nullable
    Runnable resubmitted;

    HandlerCall(Runnable rejected) {
        this.rejected = rejected;
    }
}
