package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolListener;
import dev.pool.spring.PoolCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;

/**
 * Gives each pool with {@code histograms: true} two timers with buckets. Other pools get no listener, and pay nothing.
 *
 * <p>The timers have names of their own, since Prometheus cannot mix one pool's histogram and another's summary under
 * one name. Public only for the auto-configuration.
 */
public final class PoolHistograms implements PoolCustomizer, MeterBinder {
    private static final Duration SHORTEST = Duration.ofNanos(100_000);
    private static final Duration LONGEST = Duration.ofMinutes(5);

    /** Stands in for the registry, which is made after the default pool. */
    private final CompositeMeterRegistry timers = new CompositeMeterRegistry();

    /** Makes it, with no timer yet. */
    public PoolHistograms() {}

    @Override
    public void customize(PoolBuilder builder) {
        if (builder.settings().histograms()) {
            builder.listener(new Recording(
                    timer("pool.task.wait.histogram", "Time from submission to start", builder.name()),
                    timer("pool.task.run.histogram", "Time from start to return", builder.name())));
        }
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        timers.add(registry);
    }

    private Timer timer(String name, String help, String pool) {
        return Timer.builder(name)
                .description(help)
                .tag("name", pool)
                .publishPercentileHistogram()
                .minimumExpectedValue(SHORTEST)
                .maximumExpectedValue(LONGEST)
                .register(timers);
    }

    private record Recording(Timer waits, Timer runs) implements PoolListener {
        @Override
        public void taskTimed(String name, long waitNanos, long runNanos) {
            if (waitNanos >= 0) {
                waits.record(waitNanos, NANOSECONDS);
            }
            runs.record(runNanos, NANOSECONDS);
        }
    }
}
