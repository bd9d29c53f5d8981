package dev.pool.spring.watch;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.spring.watch.executors.WatchedExecutors;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;

/** The gauges {@code pool.watched.*}, of the watched executors for which Boot has no {@code executor.*} meters. */
public final class WatchedMeters implements MeterBinder {
    private final WatchedExecutors watched;

    /**
     * For the auto-configuration.
     *
     * @param watched the executors
     */
    public WatchedMeters(WatchedExecutors watched) {
        this.watched = watched;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Set<String> bound = ConcurrentHashMap.newKeySet();
        watched.onDiscovered(executor -> {
            String name = executor.name();
            if (!executor.isMeasuredByBoot() && bound.add(name)) {
                gauge(name, "threads", "Threads of a watched executor", ExecutorSnapshot::threads, registry);
                gauge(name, "active", "Threads that run a task", ExecutorSnapshot::active, registry);
                gauge(name, "queued", "Tasks that wait for a thread", ExecutorSnapshot::queued, registry);
            }
        });
    }

    /** By name, since an executor can be replaced. One that is gone, as a stopped server's is, has no threads. */
    private void gauge(
            String name, String figure, String help, ToIntFunction<ExecutorSnapshot> value, MeterRegistry registry) {
        Gauge.builder(
                        "pool.watched." + figure,
                        () -> watched.find(name)
                                .map(executor -> value.applyAsInt(executor.snapshot()))
                                .orElse(0))
                .description(help)
                .tag("name", name)
                .register(registry);
    }
}
