package dev.pool.spring.watch.executors;

import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** A {@link ForkJoinPool}. Its parallelism stands for the core size. It counts no tasks, and shows none. */
final class ForkJoinAdapter extends WatchedExecutor {
    private final ForkJoinPool pool;

    ForkJoinAdapter(String name, ForkJoinPool pool) {
        super(new Naming(name, "ForkJoinPool", "", "its parallelism", "maximumPoolSize"), pool);
        this.pool = pool;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        long queued = pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount();
        return new ExecutorSnapshot(
                JdkPoolAdapter.state(pool),
                System.nanoTime(),
                Map.of(Setting.CORE_SIZE, pool.getParallelism()),
                pool.getPoolSize(),
                pool.getActiveThreadCount(),
                null,
                (int) Math.min(Integer.MAX_VALUE, queued),
                null,
                null,
                null);
    }

    @Override
    public List<Thread> threads() {
        return LiveThreads.matching(
                thread -> thread instanceof ForkJoinWorkerThread worker && worker.getPool() == pool);
    }

    @Override
    public boolean isIdle(List<StackTraceElement> stack) {
        return !isIn(stack, ".ForkJoinTask", "doExec");
    }

    /** Java 17 cannot change a pool's parallelism. */
    @Override
    public List<Setting> live() {
        return List.of();
    }

    @Override
    void resize(Setting size, int threads) {
        throw new UnsupportedOperationException(size.key());
    }
}
