package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.tuning.Baseline;
import java.util.concurrent.ThreadFactory;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Makes virtual threads that inherit their submitter's inheritable thread-locals, as Boot's do. That is right only while
 * each task has a thread of its own: in a smaller pool a thread goes on to other submitters' tasks.
 */
final class InheritingThreads implements ThreadFactory {
    private final PoolExecutor pool;
    private final ThreadFactory poolsOwn;
    private final ThreadFactory inheriting;

    /** Never started. It shows how the pool sets its threads up. */
    private final Thread model;

    InheritingThreads(PoolExecutor pool) {
        this.pool = pool;
        this.poolsOwn = pool.getThreadFactory();
        this.inheriting = new VirtualThreadTaskExecutor(pool.settings().threadNamePrefix()).getVirtualThreadFactory();
        this.model = poolsOwn.newThread(() -> {});
    }

    @Override
    public Thread newThread(Runnable worker) {
        if (pool.getCorePoolSize() < Baseline.VIRTUAL_THREADS_LIMIT) {
            return poolsOwn.newThread(worker);
        }
        Thread thread = inheriting.newThread(worker);
        thread.setUncaughtExceptionHandler(model.getUncaughtExceptionHandler());
        return thread;
    }
}
