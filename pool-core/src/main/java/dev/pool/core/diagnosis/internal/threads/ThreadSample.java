package dev.pool.core.diagnosis.internal.threads;

import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What one thread was doing.
 *
 * @param thread the thread's name
 * @param site where in the program it was, or null if no stack was taken
 * @param stack innermost first; empty if none was taken, or none is kept
 */
public record ThreadSample(
        String thread,
        Activity activity,
        Blocker blocker,
        @Nullable CallSite site,
        List<StackTraceElement> stack) {
    /**
     * The object on which a thread waits.
     *
     * @param id its identity hash, or 0 if there is none
     * @param timed whether the wait has a timeout
     * @param future the object itself, if it is a future; a wait for a {@code CompletableFuture} does not tell which
     * @param holder who holds it, if it is a lock, as in {@code thread 'mail-2' at Ledger.java:12}
     */
    public record Blocker(
            int id,
            boolean timed,
            @Nullable Future<?> future,
            @Nullable String holder) {}

    /** Whether it waits, without a timeout, in a way that may be for a task. */
    public boolean isAwaiting() {
        return activity.mayAwaitTask() && !blocker.timed();
    }

    /** The same state, at the place of another sample. */
    public ThreadSample at(ThreadSample other) {
        return new ThreadSample(thread, activity, blocker, other.site, other.stack);
    }

    /** Without the stack and the future, which would keep much memory alive. */
    public ThreadSample summary() {
        return new ThreadSample(
                thread, activity, new Blocker(blocker.id(), blocker.timed(), null, blocker.holder()), site, List.of());
    }
}
