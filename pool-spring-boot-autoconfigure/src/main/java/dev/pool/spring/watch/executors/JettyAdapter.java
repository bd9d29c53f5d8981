package dev.pool.spring.watch.executors;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Jetty's pool. It lends threads to acceptors and selectors, which are not busy workers, and it counts no tasks. */
final class JettyAdapter extends WatchedExecutor {
    private final QueuedThreadPool pool;

    private JettyAdapter(QueuedThreadPool pool) {
        super(new Naming("jetty", "Jetty", "server.jetty.threads.", "min", "max"), pool);
        this.pool = pool;
    }

    /** Null if it runs requests on virtual threads, or has a pool of another kind. */
    static @Nullable WatchedExecutor of(@Nullable Object threadPool) {
        return threadPool instanceof QueuedThreadPool pool && pool.getVirtualThreadsExecutor() == null
                ? new JettyAdapter(pool)
                : null;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        Map<Setting, Object> settings = new EnumMap<>(Setting.class);
        settings.put(Setting.CORE_SIZE, pool.getMinThreads());
        settings.put(Setting.MAX_SIZE, pool.getMaxThreads());
        settings.put(Setting.KEEP_ALIVE, Duration.ofMillis(pool.getIdleTimeout()));
        settings.put(Setting.GROWTH, Growth.THREADS_FIRST);
        return new ExecutorSnapshot(
                pool.isRunning() ? RunState.RUNNING : pool.isStopping() ? RunState.SHUTDOWN : RunState.TERMINATED,
                System.nanoTime(),
                settings,
                pool.getThreads(),
                Math.max(0, pool.getUtilizedThreads()),
                null,
                pool.getQueueSize(),
                null,
                null,
                null);
    }

    /** An acceptor adds to its thread's name, and so drops out. Selecting passes from thread to thread. */
    @Override
    public List<Thread> threads() {
        return LiveThreads.numbered(pool.getName() + "-");
    }

    @Override
    public boolean isIdle(List<StackTraceElement> stack) {
        return isIn(stack, "QueuedThreadPool$Runner", "idleJobPoll")
                || isIn(stack, "$ReservedThread", "waitForTask")
                || isIn(stack, ".ManagedSelector", "select");
    }

    @Override
    public Optional<String> server() {
        return Optional.of(type());
    }

    @Override
    void resize(Setting size, int threads) {
        if (size == Setting.CORE_SIZE) {
            pool.setMinThreads(threads);
        } else {
            pool.setMaxThreads(threads);
        }
    }
}
