package dev.pool.bench.contestant;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty's pool is a bare {@code Executor}, so it borrows the JDK's futures. */
final class JettyService extends AbstractExecutorService {
    private final QueuedThreadPool pool;

    JettyService(int workers) {
        pool = new QueuedThreadPool(workers, workers);
        // Reserved threads serve only tryExecute, and would be missing from the workers.
        pool.setReservedThreads(0);
        LifeCycle.start(pool);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Returns once the threads have ended. */
    @Override
    public void shutdown() {
        LifeCycle.stop(pool);
    }

    @Override
    public List<Runnable> shutdownNow() {
        throw new UnsupportedOperationException("Jetty's pool hands no tasks back.");
    }

    @Override
    public boolean isShutdown() {
        return !pool.isRunning();
    }

    @Override
    public boolean isTerminated() {
        return pool.isStopped();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return isTerminated();
    }
}
