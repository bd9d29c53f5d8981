package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that was seen of one executor at one time. Threads serve as keys only: diagnosis never looks at a live one.
 *
 * @param running longest first; for a watched executor they are inferred, and only while work waits
 * @param overdue the job of a scheduler that has been due longest, if any is
 * @param processors how many the JVM had
 */
public record Observation(
        ExecutorSnapshot snapshot,
        List<RunningTask> running,
        @Nullable QueuedTask overdue,
        Samples samples,
        int processors) {
    public Observation with(List<RunningTask> running, Samples samples) {
        return new Observation(snapshot, running, overdue, samples, processors);
    }

    /** Without what only the latest observation is asked for, so that the past takes no memory per worker. */
    Observation aged() {
        ExecutorSnapshot counts = new ExecutorSnapshot(
                snapshot.state(),
                snapshot.nanoTime(),
                snapshot.settings(),
                snapshot.threads(),
                snapshot.active(),
                snapshot.largestThreads(),
                snapshot.queued(),
                snapshot.oldestWaitNanos(),
                snapshot.completed(),
                withoutRunningTasks(snapshot.pool()));
        return new Observation(counts, List.of(), overdue, samples.aged(), processors);
    }

    private static @Nullable PoolSnapshot withoutRunningTasks(@Nullable PoolSnapshot pool) {
        return pool == null
                ? null
                : new PoolSnapshot(
                        pool.settings(),
                        pool.state(),
                        pool.nanoTime(),
                        pool.threads(),
                        pool.largestThreads(),
                        pool.queued(),
                        pool.oldestWaitNanos(),
                        pool.submitted(),
                        pool.outcomes(),
                        pool.waitTime(),
                        pool.runTime(),
                        List.of(),
                        pool.tasks(),
                        pool.target());
    }
}
