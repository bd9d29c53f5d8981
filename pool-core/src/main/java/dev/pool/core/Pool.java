package dev.pool.core;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;

/** The calls of {@link PoolExecutor} that differ between a pool from a constructor and a built one. */
sealed interface Pool permits ConstructedPool, BuiltPool {
    Engine engine();

    void execute(Runnable task);

    boolean remove(Runnable task);

    void purge();

    List<Runnable> shutdownNow();

    BlockingQueue<Runnable> queue();

    RejectedExecutionHandler handler();

    void setHandler(RejectedExecutionHandler handler);
}
