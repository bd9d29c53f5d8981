package dev.pool.spring.watch.series;

import dev.pool.core.PoolExecutor;
import dev.pool.core.internal.pool.PeakReader;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Percentiles;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.ThreadTarget;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Turns one executor's consecutive snapshots into steps. Not thread-safe. */
public final class StepReader {
    /** The outcomes that count as lost. */
    public static final List<Outcome> LOST = List.of(Outcome.REJECTED, Outcome.DISCARDED, Outcome.EXPIRED);

    private final @Nullable PeakReader peaks;

    /** The highest that each total has been. A watched executor's are not read at one moment, and may seem to fall. */
    private final Map<Figure, Long> totals = new EnumMap<>(Figure.class);

    private long lastNanoTime;
    private @Nullable Instant last;

    /**
     * Starts reading. The first step counts no task.
     *
     * @param pool the executor if it is a built pool, which knows its peaks between snapshots
     */
    public StepReader(@Nullable PoolExecutor pool) {
        this.peaks = pool == null ? null : new PeakReader(Internals.of(pool));
    }

    /**
     * Takes the next snapshot.
     *
     * @param now the snapshot
     * @param time when it was taken
     * @return what has happened since the one before
     */
    public Step next(ExecutorSnapshot now, Instant time) {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        figures.put(Figure.SECONDS, secondsUpTo(now, time));
        putThreadsAndQueue(figures, now);
        PoolSnapshot pool = now.pool();
        Long completed = now.completed();
        if (pool != null) {
            putGrowth(figures, Figure.FINISHED, pool.count(Outcome.SUCCEEDED) + pool.count(Outcome.FAILED));
            putGrowth(figures, Figure.ARRIVED, pool.submitted());
            putGrowth(figures, Figure.LOST, LOST.stream().mapToLong(pool::count).sum());
            put(figures, pool.waitTime().recent(), Figure.WAIT_P50, Figure.WAIT_P95, Figure.WAIT_P99);
            put(figures, pool.runTime().recent(), Figure.RUN_P50, Figure.RUN_P95, Figure.RUN_P99);
        } else if (completed != null) {
            putGrowth(figures, Figure.FINISHED, completed);
            putGrowth(figures, Figure.ARRIVED, completed + now.active() + now.queued());
        }
        last = time;
        lastNanoTime = now.nanoTime();
        return new Step(time, figures);
    }

    /** More than one after a pause, and none for a second look within one second. */
    private double secondsUpTo(ExecutorSnapshot now, Instant time) {
        if (last == null) {
            return 1;
        }
        boolean sameSecond = last.getEpochSecond() == time.getEpochSecond();
        return sameSecond ? 0 : Math.max(1, Math.rint((now.nanoTime() - lastNanoTime) / 1e9));
    }

    private void putThreadsAndQueue(Map<Figure, Double> figures, ExecutorSnapshot now) {
        int active = now.active();
        int queued = now.queued();
        if (peaks != null) {
            peaks.advance();
            active = Math.max(active, peaks.active());
            queued = Math.max(queued, peaks.queued());
        }
        figures.put(Figure.ACTIVE, (double) active);
        figures.put(Figure.QUEUED, (double) queued);
        figures.put(Figure.THREADS, (double) Math.max(now.threads(), active));
        maximum(now).ifPresent(max -> figures.put(Figure.MAX, (double) max));
        ThreadTarget target = now.target();
        if (target != null) {
            figures.put(Figure.TARGET, (double) target.threads());
        }
    }

    /**
     * Says how many threads an executor may have. One that tells no maximum has a fixed size.
     *
     * @param now its snapshot
     * @return nothing if there is no limit, or it is unknown
     */
    public static OptionalInt maximum(ExecutorSnapshot now) {
        Object max =
                now.settings().getOrDefault(Setting.MAX_SIZE, now.settings().get(Setting.CORE_SIZE));
        return max instanceof Integer limit && limit != Integer.MAX_VALUE ? OptionalInt.of(limit) : OptionalInt.empty();
    }

    private void putGrowth(Map<Figure, Double> figures, Figure figure, long total) {
        long before = totals.getOrDefault(figure, total);
        totals.put(figure, Math.max(before, total));
        figures.put(figure, (double) Math.max(0, total - before));
    }

    private static void put(
            Map<Figure, Double> figures, @Nullable Percentiles nanos, Figure p50, Figure p95, Figure p99) {
        if (nanos != null) {
            figures.put(p50, nanos.p50() / 1e6);
            figures.put(p95, nanos.p95() / 1e6);
            figures.put(p99, nanos.p99() / 1e6);
        }
    }
}
