package dev.pool.spring.metrics;

import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolScheduler;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Registers every pool's {@code pool.*} meters, and keeps its {@code executor.*} meters on it. */
public final class PoolMeters implements MeterBinder {
    private final Pools pools;
    private final Snapshots snapshots = new Snapshots();

    /**
     * Makes the binder.
     *
     * @param pools the pools to measure
     */
    public PoolMeters(Pools pools) {
        this.pools = pools;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Map<PoolTaskExecutor, PoolExecutor> measured = new ConcurrentHashMap<>();
        pools.onInitialized(pool -> {
            PoolExecutor current = pool.getThreadPoolExecutor();
            PoolExecutor before = measured.put(pool, current);
            if (before == null) {
                new MeterSet(pool, registry, snapshots).register();
            }
            if (before != current) {
                bindExecutorMeters(pool.getPoolName(), current, registry);
                if (current instanceof PoolScheduler scheduler) {
                    JobMeters.register(pool, scheduler, registry);
                }
            }
        });
    }

    /**
     * Boot binds these once, and only for a bean of Spring's type. They would miss a wrapped pool, and stay on one that
     * has been replaced, to read NaN once that is collected.
     */
    private static void bindExecutorMeters(String name, PoolExecutor executor, MeterRegistry registry) {
        ExecutorServiceMetrics meters = new ExecutorServiceMetrics(executor, name, List.of());
        MeterRegistry unfiltered = new SimpleMeterRegistry();
        meters.bindTo(unfiltered);
        unfiltered.forEachMeter(meter -> registry.removeByPreFilterId(meter.getId()));
        meters.bindTo(registry);
    }
}
