package dev.pool.core.diagnosis;

import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that was seen of one pool at one time. Threads serve as keys only: diagnosis never looks at a live one.
 *
 * @param samples of some of the workers; none while nothing is amiss
 * @param children queued tasks that were submitted by workers that now wait, of this pool or another
 * @param processors how many the JVM had
 */
record Observation(
        PoolSnapshot snapshot, Map<Thread, ThreadSample> samples, List<QueuedTask> children, int processors) {
    /** Without what only the latest observation is asked for, so that the past takes no memory per worker. */
    Observation aged() {
        Map<Thread, ThreadSample> withStacks = new HashMap<>();
        samples.forEach((thread, sample) -> {
            if (!sample.stack().isEmpty()) {
                withStacks.put(thread, sample.with(sample.stack().subList(0, 1)));
            }
        });
        PoolSnapshot counts = new PoolSnapshot(
                snapshot.settings(),
                snapshot.state(),
                snapshot.nanoTime(),
                snapshot.threads(),
                snapshot.largestThreads(),
                snapshot.queued(),
                snapshot.oldestWaitNanos(),
                snapshot.submitted(),
                snapshot.outcomes(),
                snapshot.waitTime(),
                snapshot.runTime(),
                List.of(),
                snapshot.tasks());
        return new Observation(counts, withStacks, List.of(), processors);
    }
}
