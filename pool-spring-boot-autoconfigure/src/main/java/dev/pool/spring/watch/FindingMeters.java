package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import dev.pool.spring.Pools;
import dev.pool.spring.watch.executors.WatchedExecutors;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The gauge {@code pool.findings}, by executor and kind: 1 while the finding holds, and else 0. */
public final class FindingMeters implements MeterBinder {
    private final Pools pools;
    private final WatchedExecutors watched;
    private final PoolWatcher watcher;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools
     * @param watched the other executors
     * @param watcher the watcher of both
     */
    public FindingMeters(Pools pools, WatchedExecutors watched, PoolWatcher watcher) {
        this.pools = pools;
        this.watched = watched;
        this.watcher = watcher;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Set<String> bound = ConcurrentHashMap.newKeySet();
        pools.onInitialized(pool -> {
            if (bound.add(pool.getPoolName())) {
                register(pool.getPoolName(), EnumSet.allOf(Finding.Kind.class), registry);
            }
        });
        watched.onDiscovered(executor -> {
            if (bound.add(executor.name())) {
                Set<Finding.Kind> kinds = EnumSet.allOf(Finding.Kind.class);
                if (executor.snapshot().pool() == null) {
                    kinds.remove(Finding.Kind.LOSING_TASKS); // Its losses cannot be seen, so 0 would be a lie.
                }
                register(executor.name(), kinds, registry);
            }
        });
    }

    private void register(String name, Set<Finding.Kind> kinds, MeterRegistry registry) {
        for (Finding.Kind kind : kinds) {
            Gauge.builder("pool.findings", () -> holds(name, kind) ? 1 : 0)
                    .description("Whether diagnosis finds this kind of fault in the pool")
                    .tags("name", name, "kind", kind.name())
                    .register(registry);
        }
    }

    private boolean holds(String pool, Finding.Kind kind) {
        return watcher.findings(pool).stream().anyMatch(finding -> finding.kind() == kind);
    }
}
