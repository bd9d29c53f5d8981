package dev.pool.spring.watch.executors;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** A {@link ThreadPoolExecutor}, bare or inside a {@link ThreadPoolTaskExecutor}. */
class JdkPoolAdapter extends WatchedExecutor {
    private final ThreadPoolExecutor pool;
    private final @Nullable ThreadPoolTaskExecutor owner;
    private final QueueCapacity capacity;

    JdkPoolAdapter(Naming naming, ThreadPoolExecutor pool, @Nullable ThreadPoolTaskExecutor owner) {
        super(naming, pool);
        this.pool = pool;
        this.owner = owner;
        this.capacity = new QueueCapacity(pool.getQueue());
    }

    static RunState state(ExecutorService executor) {
        if (executor.isTerminated()) {
            return RunState.TERMINATED;
        }
        return executor.isShutdown() ? RunState.SHUTDOWN : RunState.RUNNING;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        Map<Setting, Object> settings = new EnumMap<>(Setting.class);
        settings.put(Setting.CORE_SIZE, pool.getCorePoolSize());
        settings.put(Setting.MAX_SIZE, pool.getMaximumPoolSize());
        settings.put(Setting.KEEP_ALIVE, Duration.ofMillis(pool.getKeepAliveTime(TimeUnit.MILLISECONDS)));
        settings.put(Setting.QUEUE_CAPACITY, capacity.get());
        settings.put(Setting.ALLOW_CORE_THREAD_TIMEOUT, pool.allowsCoreThreadTimeOut());
        settings.put(Setting.GROWTH, Growth.QUEUE_FIRST);
        return snapshot(settings, pool.getQueue().size(), null);
    }

    final ExecutorSnapshot snapshot(Map<Setting, Object> settings, int queued, @Nullable Long oldestWaitNanos) {
        return new ExecutorSnapshot(
                state(pool),
                System.nanoTime(),
                settings,
                pool.getPoolSize(),
                pool.getActiveCount(),
                pool.getLargestPoolSize(),
                queued,
                oldestWaitNanos,
                pool.getCompletedTaskCount(),
                null);
    }

    @Override
    public List<Future<?>> queuedFutures(int most) {
        return QueuedFutures.in(pool.getQueue(), most);
    }

    @Override
    void attach() {
        RecordingThreadFactory.of(pool);
    }

    @Override
    public List<Thread> threads() {
        return RecordingThreadFactory.of(pool).liveThreads();
    }

    @Override
    public boolean isIdle(List<StackTraceElement> stack) {
        return isIn(stack, ".ThreadPoolExecutor", "getTask");
    }

    @Override
    public boolean isMeasuredByBoot() {
        return owner != null;
    }

    /** Through Spring's bean, if there is one, so that its getters stay true. */
    @Override
    void resize(Setting size, int threads) {
        if (owner != null && size == Setting.CORE_SIZE) {
            owner.setCorePoolSize(threads);
        } else if (owner != null) {
            owner.setMaxPoolSize(threads);
        } else if (size == Setting.CORE_SIZE) {
            pool.setCorePoolSize(threads);
        } else {
            pool.setMaximumPoolSize(threads);
        }
    }
}
