package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolListener;
import dev.pool.spring.PoolCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Gives each pool with {@code histograms: true} two timers with buckets. Other pools get no listener, and pay nothing.
 *
 * <p>The timers have names of their own, since Prometheus cannot mix one pool's histogram and another's summary under
 * one name. Public only for the auto-configuration.
 */
public final class PoolHistograms implements PoolCustomizer, MeterBinder {
    private static final Duration SHORTEST = Duration.ofNanos(100_000);
    private static final Duration LONGEST = Duration.ofMinutes(5);

    /** Either can come first: the default pool is made before any registry, and a lazy one after. Guarded by this. */
    private final Map<String, Recording> recordings = new HashMap<>();

    private final List<MeterRegistry> registries = new ArrayList<>();

    /** Makes it, with no timer yet. */
    public PoolHistograms() {}

    @Override
    public synchronized void customize(PoolBuilder builder) {
        if (builder.settings().histograms()) {
            builder.listener(recordings.computeIfAbsent(builder.name(), pool -> {
                Recording recording = new Recording(pool);
                registries.forEach(recording::addTimers);
                return recording;
            }));
        }
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        registries.add(registry);
        recordings.values().forEach(recording -> recording.addTimers(registry));
    }

    /** Feeds one pool's timers in each registry. */
    private static final class Recording implements PoolListener {
        private record Timers(Timer waits, Timer runs) {}

        private final String pool;
        private final List<Timers> timers = new CopyOnWriteArrayList<>();

        Recording(String pool) {
            this.pool = pool;
        }

        void addTimers(MeterRegistry registry) {
            timers.add(new Timers(
                    timer("pool.task.wait.histogram", "Time from submission to start", registry),
                    timer("pool.task.run.histogram", "Time from start to return", registry)));
        }

        private Timer timer(String name, String help, MeterRegistry registry) {
            return Timer.builder(name)
                    .description(help)
                    .tag("name", pool)
                    .publishPercentileHistogram()
                    .minimumExpectedValue(SHORTEST)
                    .maximumExpectedValue(LONGEST)
                    .register(registry);
        }

        @Override
        public void taskTimed(String name, long waitNanos, long runNanos) {
            for (Timers pair : timers) {
                if (waitNanos >= 0) {
                    pair.waits().record(waitNanos, NANOSECONDS);
                }
                pair.runs().record(runNanos, NANOSECONDS);
            }
        }
    }
}
