package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** The gauge {@code pool.findings}, by pool and kind: 1 while the finding holds, and else 0. */
public final class FindingMeters implements MeterBinder {
    private final Pools pools;
    private final PoolWatcher watcher;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools
     * @param watcher their watcher
     */
    public FindingMeters(Pools pools, PoolWatcher watcher) {
        this.pools = pools;
        this.watcher = watcher;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (PoolTaskExecutor pool : pools.all()) {
            String name = pool.getPoolName();
            for (Finding.Kind kind : Finding.Kind.values()) {
                Gauge.builder("pool.findings", () -> holds(name, kind) ? 1 : 0)
                        .description("Whether diagnosis finds this kind of fault in the pool")
                        .tags("name", name, "kind", kind.name())
                        .register(registry);
            }
        }
    }

    private boolean holds(String pool, Finding.Kind kind) {
        return watcher.findings(pool).stream().anyMatch(finding -> finding.kind() == kind);
    }
}
