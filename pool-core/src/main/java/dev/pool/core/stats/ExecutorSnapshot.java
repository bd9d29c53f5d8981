package dev.pool.core.stats;

import dev.pool.core.settings.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An executor of any kind, at about one moment. A figure that it cannot know is null.
 *
 * @param state the run state
 * @param nanoTime when it was taken, by {@link System#nanoTime}
 * @param settings those that it has and tells; a queue without a bound has no capacity
 * @param threads how many threads there are
 * @param active how many of them run a task
 * @param largestThreads the most there have been
 * @param queued how many tasks wait for a thread; a scheduled job does once it is due
 * @param oldestWaitNanos how long the oldest of them has waited
 * @param completed how many tasks have run to their end, whether they returned or threw
 * @param pool all that a built pool knows besides, and null for any other executor
 */
public record ExecutorSnapshot(
        RunState state,
        long nanoTime,
        Map<Setting, Object> settings,
        int threads,
        int active,
        @Nullable Integer largestThreads,
        int queued,
        @Nullable Long oldestWaitNanos,
        @Nullable Long completed,
        @Nullable PoolSnapshot pool) {
    /**
     * Converts a built pool's snapshot.
     *
     * @param pool the snapshot
     * @return one in which every figure is known
     */
    public static ExecutorSnapshot of(PoolSnapshot pool) {
        return new ExecutorSnapshot(
                pool.state(),
                pool.nanoTime(),
                pool.settings().toMap(),
                pool.threads(),
                pool.running().size(),
                pool.largestThreads(),
                pool.queued(),
                pool.oldestWaitNanos(),
                pool.runTime().count(),
                pool);
    }

    /** {@return the size that it has chosen if it is an adaptive pool, and otherwise null} */
    public @Nullable ThreadTarget target() {
        return pool == null ? null : pool.target();
    }
}
