package dev.pool.core.internal.task;

import java.util.concurrent.Callable;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The executor that users hold, and those of its protected methods that a subclass may override. */
public interface Hooks {
    ThreadPoolExecutor executor();

    <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task);

    <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result);

    void beforeExecute(Thread worker, Runnable task);

    void afterExecute(Runnable task, @Nullable Throwable thrown);

    void terminated();
}
