package dev.pool.spring.async;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A wrapper's future, unless the pool drops the task behind it. The pool speaks first, or a run timeout would race with
 * the failure that its interrupt causes.
 *
 * @param verdict fails if the pool has dropped the task, and completes once the wrapper's future has the last word
 */
record RelayedFuture<V extends @Nullable Object>(CompletableFuture<@Nullable Void> verdict, Future<V> wrappers)
        implements Future<V> {

    /** The verdict that follows from the pool's own future for the task. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback only completes the verdict.
    static CompletableFuture<@Nullable Void> verdictOf(CompletableFuture<?> pools) {
        CompletableFuture<@Nullable Void> verdict = new CompletableFuture<>();
        pools.whenComplete((ignored, failure) -> {
            Throwable reason = failure instanceof CompletionException ? failure.getCause() : failure;
            if (reason instanceof TimeoutException
                    || reason instanceof RejectedExecutionException
                    || reason instanceof CancellationException) {
                verdict.completeExceptionally(failure);
            } else {
                verdict.complete(null);
            }
        });
        return verdict;
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        verdict.get();
        return wrappers.get();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long start = System.nanoTime();
        verdict.get(timeout, unit);
        return wrappers.get(Math.max(0, unit.toNanos(timeout)) - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
    }

    /** The task keeps its place and finds the wrapper's future cancelled, so a wrapper gets to free what it holds. */
    @Override
    public boolean cancel(boolean interrupt) {
        boolean cancelled = !verdict.isCompletedExceptionally() && wrappers.cancel(interrupt);
        if (cancelled) {
            verdict.complete(null);
        }
        return cancelled;
    }

    @Override
    public boolean isCancelled() {
        return verdict.isCompletedExceptionally() ? verdict.isCancelled() : verdict.isDone() && wrappers.isCancelled();
    }

    @Override
    public boolean isDone() {
        return verdict.isCompletedExceptionally() || (verdict.isDone() && wrappers.isDone());
    }
}
