package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolScheduler;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.starter.Internals;
import dev.pool.spring.tuning.RunningPool;
import java.util.concurrent.BlockingQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The pool inside a {@link PoolTaskScheduler}. It is no bean, but is a pool like any other to the keys, the meters, the
 * endpoint and the drain.
 */
@SuppressWarnings("serial")
final class SchedulerPool extends PoolTaskExecutor {
    PoolScheduler scheduler() {
        return (PoolScheduler) getThreadPoolExecutor();
    }

    @Override
    boolean isSubclassed() {
        return false;
    }

    @Override
    void addParts(PoolBuilder builder, @Nullable BlockingQueue<Runnable> queue) {
        Internals.of(builder).setSchedules(true);
        super.addParts(builder, queue);
    }

    @Override
    PoolExecutor newPool(PoolBuilder builder) {
        return builder.buildScheduler();
    }

    @Override
    RunningPool running(PoolExecutor built) {
        return new RunningPool() {
            @Override
            public PoolSettings settings() {
                return built.settings();
            }

            @Override
            public PoolSettings retune(UnaryOperator<PoolSettings> change) {
                return built.retune(change);
            }
        };
    }
}
