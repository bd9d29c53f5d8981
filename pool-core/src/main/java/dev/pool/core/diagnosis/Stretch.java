package dev.pool.core.diagnosis;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What changed over some consecutive observations. */
record Stretch(List<Observation> observations) {
    /** One task name's part of a total, from 0 to 1. */
    record Share(String name, double part) {}

    PoolSnapshot first() {
        return observations.get(0).snapshot();
    }

    PoolSnapshot last() {
        return observations.get(observations.size() - 1).snapshot();
    }

    long nanos() {
        return last().nanoTime() - first().nanoTime();
    }

    double perSecond(long count) {
        return count * 1e9 / nanos();
    }

    List<Stretch> halves() {
        int middle = observations.size() / 2;
        return List.of(
                new Stretch(observations.subList(0, middle + 1)),
                new Stretch(observations.subList(middle, observations.size())));
    }

    long ended(Outcome outcome) {
        return last().count(outcome) - first().count(outcome);
    }

    /** Tasks that were submitted, less those that were taken back. */
    long arrived() {
        return last().submitted() - first().submitted() - ended(Outcome.CANCELLED) - ended(Outcome.ABANDONED);
    }

    long finished() {
        return ended(Outcome.SUCCEEDED) + ended(Outcome.FAILED);
    }

    /** Whether the queue was full at some point in the later half, as a snapshot may just miss. */
    boolean overflowed() {
        Stretch late = halves().get(1);
        return late.ended(Outcome.REJECTED) + late.ended(Outcome.DISCARDED) + late.ended(Outcome.CALLER_RAN) > 0;
    }

    /** How many threads ran a task, on average. */
    double busyThreads() {
        return sum(growth(TaskStats::threadNanos)) / nanos();
    }

    /** Whether most of the threads that the pool has, or would start for a task that can run, were busy. */
    boolean threadsWereBusy() {
        return busyThreads()
                >= 0.75 * Math.max(first().threads(), Math.max(1, Sizing.usualThreads(first().settings())));
    }

    /** The name for which a total grew most. */
    Share largest(ToDoubleFunction<TaskStats> total) {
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
        last().tasks().forEach(task -> growth.put(task.name(), total.applyAsDouble(task)));
        first().tasks().forEach(task -> growth.merge(task.name(), -total.applyAsDouble(task), Double::sum));
        return growth;
    }

    private static double sum(Map<String, Double> byName) {
        return byName.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
