package dev.pool.core.internal.pool;

import dev.pool.core.internal.engine.Engine;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The calls of the public executor that differ between a pool from a constructor and a built one. */
public sealed interface Pool permits ConstructedPool, BuiltPool {
    Engine engine();

    /** This pool, for what only a built one offers. The other kind throws. */
    BuiltPool built();

    /** What the executor's {@code execute} does. */
    void accept(Runnable task);

    Future<?> submit(Runnable task);

    <T extends @Nullable Object> Future<T> submit(Runnable task, T result);

    <T extends @Nullable Object> Future<T> submit(Callable<T> task);

    <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException;

    <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException;

    <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException;

    <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException;

    boolean remove(Runnable task);

    void purge();

    List<Runnable> shutdownNow();

    BlockingQueue<Runnable> queue();

    RejectedExecutionHandler handler();

    void setHandler(RejectedExecutionHandler handler);
}
