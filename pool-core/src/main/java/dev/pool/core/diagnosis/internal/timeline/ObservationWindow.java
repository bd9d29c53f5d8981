package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.stats.ThreadTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What changed over some consecutive observations. What an executor does not count has not changed. */
public record ObservationWindow(List<Observation> observations) {
    /** One task name's part of a total, from 0 to 1. */
    public record Share(String name, double part) {}

    public ExecutorSnapshot first() {
        return observations.get(0).snapshot();
    }

    public ExecutorSnapshot last() {
        return observations.get(observations.size() - 1).snapshot();
    }

    public long nanos() {
        return last().nanoTime() - first().nanoTime();
    }

    public double perSecond(long count) {
        return count * 1e9 / nanos();
    }

    public List<ObservationWindow> halves() {
        int middle = observations.size() / 2;
        return List.of(
                new ObservationWindow(observations.subList(0, middle + 1)),
                new ObservationWindow(observations.subList(middle, observations.size())));
    }

    public long ended(Outcome outcome) {
        return count(last(), outcome) - count(first(), outcome);
    }

    static long count(ExecutorSnapshot snapshot, Outcome outcome) {
        PoolSnapshot pool = snapshot.pool();
        return pool == null ? 0 : pool.count(outcome);
    }

    /** Tasks that were submitted, less those that were taken back. Of a watched executor, those that it accepted. */
    public long arrived() {
        return arrivals(last()) - arrivals(first());
    }

    private static long arrivals(ExecutorSnapshot snapshot) {
        PoolSnapshot pool = snapshot.pool();
        return pool == null
                ? finishes(snapshot) + snapshot.active() + snapshot.queued()
                : pool.submitted() - pool.count(Outcome.CANCELLED) - pool.count(Outcome.ABANDONED);
    }

    /** Whether {@link #arrived} and {@link #finished} are known. Their difference always is. */
    public boolean hasRates() {
        return last().completed() != null;
    }

    public long finished() {
        return finishes(last()) - finishes(first());
    }

    private static long finishes(ExecutorSnapshot snapshot) {
        PoolSnapshot pool = snapshot.pool();
        if (pool != null) {
            return pool.count(Outcome.SUCCEEDED) + pool.count(Outcome.FAILED);
        }
        Long completed = snapshot.completed();
        return completed == null ? 0 : completed;
    }

    /** Whether the queue was full at some point in the later half, as a snapshot may just miss. */
    public boolean overflowed() {
        ObservationWindow late = halves().get(1);
        return late.ended(Outcome.REJECTED) + late.ended(Outcome.DISCARDED) + late.ended(Outcome.CALLER_RAN) > 0;
    }

    /** The tasks that now hold a thread for good. They are left out of all totals. */
    public List<RunningTask> endless() {
        return observations.get(observations.size() - 1).running().stream()
                .filter(RunningTask::endless)
                .toList();
    }

    /** How many threads ran a task, on average. */
    public double busyThreads() {
        if (last().pool() != null) {
            return sum(growth(TaskStats::threadNanos)) / nanos();
        }
        return observations.stream()
                .mapToInt(seen -> seen.snapshot().active())
                .average()
                .orElse(0);
    }

    /** Whether most of the threads that a pool has, or would start, were busy. Only keys hold tasks back from them. */
    public boolean threadsWereBusy() {
        ThreadTarget before = first().target();
        ThreadTarget after = last().target();
        int threads = before != null && after != null
                ? Math.min(before.threads(), after.threads())
                : Math.max(first().threads(), Math.max(1, Sizes.of(first()).usualThreads()));
        return last().pool() == null || busyThreads() + endless().size() >= 0.75 * threads;
    }

    /** The name for which a total grew most. */
    public Share largest(ToDoubleFunction<TaskStats> total) {
        Map<String, Double> growth = growth(total);
        double sum = sum(growth);
        return growth.entrySet().stream()
                .max(Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .filter(most -> sum > 0)
                .map(most -> new Share(most.getKey(), Math.min(1, most.getValue() / sum)))
                .orElse(new Share(TaskStats.UNNAMED, 0));
    }

    private Map<String, Double> growth(ToDoubleFunction<TaskStats> total) {
        Map<String, Double> growth = new HashMap<>();
        tasks(last()).forEach(task -> growth.put(task.name(), total.applyAsDouble(task)));
        tasks(first()).forEach(task -> growth.merge(task.name(), -total.applyAsDouble(task), Double::sum));
        endless().forEach(task -> growth.remove(task.name()));
        return growth;
    }

    private static List<TaskStats> tasks(ExecutorSnapshot snapshot) {
        PoolSnapshot pool = snapshot.pool();
        return pool == null ? List.of() : pool.tasks();
    }

    private static double sum(Map<String, Double> byName) {
        return byName.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
