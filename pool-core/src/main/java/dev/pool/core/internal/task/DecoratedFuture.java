package dev.pool.core.internal.task;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** What a decorator gets for a submitted task: a view of its future, whose {@code run} does the work. */
record DecoratedFuture<V extends @Nullable Object>(Future<V> future, Runnable work) implements RunnableFuture<V> {
    @Override
    public void run() {
        work.run();
    }

    @Override
    public boolean cancel(boolean interrupt) {
        return future.cancel(interrupt);
    }

    @Override
    public boolean isCancelled() {
        return future.isCancelled();
    }

    @Override
    public boolean isDone() {
        return future.isDone();
    }

    @Override
    public V get() throws InterruptedException, ExecutionException {
        return future.get();
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return future.get(timeout, unit);
    }
}
