package dev.pool.spring.metrics;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Registers every pool's {@code pool.*} meters. The {@code executor.*} meters are Boot's to bind. */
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
        for (PoolTaskExecutor pool : pools.all()) {
            new MeterSet(pool, registry, snapshots).register();
        }
    }
}
