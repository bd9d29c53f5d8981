package dev.pool.core.stats;

import dev.pool.core.settings.PoolSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pool as it was at about one moment. Nothing stops while it is taken, so figures of a busy pool can differ from
 * each other by the tasks that moved meanwhile. Counts and total times never fall from one snapshot to the next.
 *
 * @param settings the settings in force, and the pool's name
 * @param state the run state
 * @param nanoTime when it was taken, by {@link System#nanoTime}
 * @param threads how many threads there are
 * @param largestThreads the most there have been
 * @param queued how many tasks wait
 * @param oldestWaitNanos how long the oldest of them has waited, or 0
 * @param submitted how many tasks the pool was ever given: those queued, those running and the sum of the outcomes
 * @param outcomes how many ended each way; every outcome has an entry
 * @param waitTime from submission to start, of the tasks that have returned
 * @param runTime from start to return
 * @param running the running tasks, longest first
 * @param tasks the same statistics by task name
 * @param target the size that an adaptive pool has chosen, and null for any other
 */
public record PoolSnapshot(
        PoolSettings settings,
        RunState state,
        long nanoTime,
        int threads,
        int largestThreads,
        int queued,
        long oldestWaitNanos,
        long submitted,
        Map<Outcome, Long> outcomes,
        Timing waitTime,
        Timing runTime,
        List<RunningTask> running,
        List<TaskStats> tasks,
        @Nullable ThreadTarget target) {
    /** {@return the pool's name} */
    public String name() {
        return settings.name();
    }

    /**
     * Reads one count.
     *
     * @param outcome which one
     * @return how many tasks ended that way
     */
    public long count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    /** {@return how long the longest of the running tasks has run, or 0} */
    public long longestRunNanos() {
        return running.isEmpty() ? 0 : running.get(0).runNanos();
    }
}
