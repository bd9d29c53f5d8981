package dev.pool.bench.sizing;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.executors.BlockingAdaptiveExecutor;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.BlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Growth;
import java.util.concurrent.Executor;
import org.springframework.boot.autoconfigure.task.TaskExecutionProperties;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** The executors that are compared, by name. A number names a fixed pool of ours. All else is left at its default. */
final class Entrant {
    static final String ADAPTIVE = "adaptive";
    static final String ADAPTIVE_VIRTUAL = "adaptive-virtual";
    static final String STOCK = "stock";
    static final String VIRTUAL = "virtual";
    static final String VEGAS = "vegas";
    static final String GRADIENT = "gradient2";

    private Entrant() {}

    /** Whether it chooses its own size, and so is measured from cold. The others are measured once they are warm. */
    static boolean searches(String name) {
        return name.startsWith(ADAPTIVE) || name.equals(VEGAS) || name.equals(GRADIENT);
    }

    static Executor open(String name) {
        return switch (name) {
            case ADAPTIVE -> ours().growth(Growth.ADAPTIVE).build();
            case ADAPTIVE_VIRTUAL ->
                ours().growth(Growth.ADAPTIVE).virtualThreads(true).build();
            case STOCK -> stock();
            case VIRTUAL -> new VirtualThreadTaskExecutor();
            case VEGAS -> netflix(VegasLimit.newDefault());
            case GRADIENT -> netflix(Gradient2Limit.newDefault());
            default -> ours().coreSize(Integer.parseInt(name)).build();
        };
    }

    private static PoolBuilder ours() {
        return PoolExecutor.builder("bench").queueCapacity(Trial.TINY_BACKLOG);
    }

    /** The executor that Boot makes when no key is set. */
    private static Executor stock() {
        TaskExecutionProperties.Pool defaults = new TaskExecutionProperties().getPool();
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(defaults.getCoreSize());
        executor.setMaxPoolSize(defaults.getMaxSize());
        executor.setQueueCapacity(defaults.getQueueCapacity());
        executor.initialize();
        return executor;
    }

    /** Despite its name the executor rejects at the limit, unless the limiter that it is given blocks. */
    private static Executor netflix(Limit limit) {
        return BlockingAdaptiveExecutor.newBuilder()
                .limiter(BlockingLimiter.wrap(
                        SimpleLimiter.newBuilder().limit(limit).<Void>build()))
                .build();
    }
}
