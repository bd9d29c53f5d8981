package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Percentiles;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.stats.ThreadTarget;
import dev.pool.core.stats.Timing;
import dev.pool.spring.PoolTaskExecutor;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One pool's meters in one registry. All of them read the pool's own statistics, so a task costs them nothing. */
final class MeterSet {
    private static final Map<String, ToLongFunction<Percentiles>> PHIS =
            Map.of("0.5", Percentiles::p50, "0.95", Percentiles::p95, "0.99", Percentiles::p99, "1", Percentiles::max);
    private static final double NANOS_PER_MILLI = 1e6;
    private static final Timing NO_TIME = new Timing(0, 0, null);
    private static final TaskStats NO_TASKS = new TaskStats("", 0, 0, Map.of(), NO_TIME, NO_TIME, 0);

    private final PoolTaskExecutor pool;
    private final MeterRegistry registry;
    private final Snapshots snapshots;
    private final Tags tags;

    MeterSet(PoolTaskExecutor pool, MeterRegistry registry, Snapshots snapshots) {
        this.pool = pool;
        this.registry = registry;
        this.snapshots = snapshots;
        this.tags = Tags.of("name", pool.getPoolName());
    }

    void register() {
        counters("pool.tasks", "Tasks that have ended", tags, PoolSnapshot::outcomes);
        timer("pool.task.wait", "Time from submission to start", tags, PoolSnapshot::waitTime);
        timer("pool.task.run", "Time from start to return", tags, PoolSnapshot::runTime);
        percentiles("pool.task.wait.recent", "Wait times over the last minute", PoolSnapshot::waitTime);
        percentiles("pool.task.run.recent", "Run times over the last minute", PoolSnapshot::runTime);
        gauge(
                "pool.tasks.running",
                "Tasks that are running",
                snapshot -> snapshot.running().size());
        gauge("pool.utilization", "Running tasks as a share of max-size", MeterSet::utilization);
        gauge("pool.threads.target", "The size that an adaptive pool has chosen, or 0", MeterSet::target);
        gauge("pool.threads.limit", "What keeps an adaptive pool from finishing more, as a code", MeterSet::limit);
        timeGauge("pool.queue.oldest.wait", "Age of the oldest queued task", tags, PoolSnapshot::oldestWaitNanos);
        timeGauge("pool.task.longest.run", "Age of the oldest running task", tags, PoolSnapshot::longestRunNanos);
        pool.onTaskName(this::registerTask);
    }

    private void registerTask(String task) {
        Tags named = tags.and("task", task);
        Function<PoolSnapshot, TaskStats> row = snapshot -> row(snapshot, task);
        counters("pool.tasks.by.name", "Tasks that have ended", named, row.andThen(TaskStats::outcomes));
        timer("pool.task.wait.by.name", "Time from submission to start", named, row.andThen(TaskStats::waitTime));
        timer("pool.task.run.by.name", "Time from start to return", named, row.andThen(TaskStats::runTime));
    }

    private static TaskStats row(PoolSnapshot snapshot, String task) {
        for (TaskStats row : snapshot.tasks()) {
            if (row.name().equals(task)) {
                return row;
            }
        }
        return NO_TASKS;
    }

    /** A pool with no maximum would always read zero, so it is measured against the threads that it uses. */
    private static double utilization(PoolSnapshot snapshot) {
        PoolSettings settings = snapshot.settings();
        int threads = settings.maxSize() == Integer.MAX_VALUE
                ? Math.max(1, Math.max(settings.coreSize(), snapshot.threads()))
                : settings.maxSize();
        return Math.min(1, (double) snapshot.running().size() / threads);
    }

    private static double target(PoolSnapshot snapshot) {
        ThreadTarget target = snapshot.target();
        return target == null ? 0 : target.threads();
    }

    /** The dashboard turns these into sentences. */
    private static double limit(PoolSnapshot snapshot) {
        ThreadTarget target = snapshot.target();
        return switch (target == null ? ThreadTarget.Limit.NONE : target.limit()) {
            case NONE -> 0;
            case MAX_SIZE -> 1;
            case PROCESSORS -> 2;
            case DEPENDENCY -> 3;
            case FAILURES -> 4;
            case STALL -> 5;
        };
    }

    private void counters(String name, String help, Tags tags, Function<PoolSnapshot, Map<Outcome, Long>> outcomes) {
        for (Outcome outcome : Outcome.values()) {
            ToDoubleFunction<PoolTaskExecutor> count =
                    figure(snapshot -> outcomes.apply(snapshot).getOrDefault(outcome, 0L));
            FunctionCounter.builder(name, pool, count)
                    .description(help)
                    .tags(tags.and("outcome", outcome.label()))
                    .register(registry);
        }
    }

    private void timer(String name, String help, Tags tags, Function<PoolSnapshot, Timing> timing) {
        ToDoubleFunction<PoolTaskExecutor> count =
                figure(snapshot -> timing.apply(snapshot).count());
        ToDoubleFunction<PoolTaskExecutor> total =
                figure(snapshot -> timing.apply(snapshot).totalNanos());
        FunctionTimer timer = FunctionTimer.builder(
                        name, pool, timed -> (long) count.applyAsDouble(timed), total, NANOSECONDS)
                .description(help)
                .tags(tags)
                .register(registry);
        // StatsD sends a line for each event that a timer has counted, so it gets two counters instead.
        for (MeterRegistry statsd : statsdIn(registry).toList()) {
            if (statsd == registry) {
                statsd.remove(timer);
            } else {
                statsd.removeByPreFilterId(timer.getId());
            }
            FunctionCounter.builder(name + ".count", pool, count)
                    .description(help)
                    .tags(tags)
                    .register(statsd);
            FunctionCounter.builder(name + ".sum", pool, timed -> total.applyAsDouble(timed) / NANOS_PER_MILLI)
                    .description(help)
                    .tags(tags)
                    .register(statsd);
        }
    }

    /** By name, since the library is rarely there. */
    private static Stream<MeterRegistry> statsdIn(MeterRegistry registry) {
        if (registry instanceof CompositeMeterRegistry composite) {
            return composite.getRegistries().stream().flatMap(MeterSet::statsdIn);
        }
        boolean statsd = Stream.<Class<?>>iterate(registry.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals("io.micrometer.statsd.StatsdMeterRegistry"));
        return statsd ? Stream.of(registry) : Stream.empty();
    }

    /** Zero and not NaN without tasks: Datadog's registry would write NaN into its JSON, and lose the whole batch. */
    private void percentiles(String name, String help, Function<PoolSnapshot, Timing> timing) {
        PHIS.forEach((phi, nanos) -> timeGauge(name, help, tags.and("phi", phi), snapshot -> {
            Percentiles recent = timing.apply(snapshot).recent();
            return recent == null ? 0 : (double) nanos.applyAsLong(recent);
        }));
    }

    private void timeGauge(String name, String help, Tags tags, ToDoubleFunction<PoolSnapshot> nanos) {
        TimeGauge.builder(name, pool, NANOSECONDS, figure(nanos))
                .description(help)
                .tags(tags)
                .register(registry);
    }

    private void gauge(String name, String help, ToDoubleFunction<PoolSnapshot> value) {
        Gauge.builder(name, pool, figure(value)).description(help).tags(tags).register(registry);
    }

    /** Asks the bean for its pool each time, since a second {@code initialize()} can replace it. */
    private ToDoubleFunction<PoolTaskExecutor> figure(ToDoubleFunction<PoolSnapshot> value) {
        ToDoubleFunction<PoolExecutor> figure = snapshots.figure(value);
        return bean -> figure.applyAsDouble(bean.getThreadPoolExecutor());
    }
}
