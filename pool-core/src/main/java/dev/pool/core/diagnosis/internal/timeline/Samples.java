package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.stats.QueuedTask;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;

/**
 * What one round found out about the threads and the queue of an executor in trouble.
 *
 * @param byThread all samples, with or without a stack
 * @param poll those of threads that were chosen at random, and so stand for the rest
 * @param unparked how many busy threads were not waiting for another thread, or -1 if they were not counted
 * @param children queued tasks that were submitted by threads that now wait, of this executor or another
 * @param futures the queued futures, where the submitters are unknown and some thread waits
 */
public record Samples(
        Map<Thread, ThreadSample> byThread,
        List<ThreadSample> poll,
        int unparked,
        List<QueuedTask> children,
        List<Future<?>> futures) {
    public static final Samples NONE = new Samples(Map.of(), List.of(), -1, List.of(), List.of());

    public Samples withQueue(List<QueuedTask> children, List<Future<?>> futures) {
        return new Samples(byThread, poll, unparked, children, futures);
    }

    Samples aged() {
        return poll.isEmpty()
                ? NONE
                : new Samples(
                        Map.of(), poll.stream().map(ThreadSample::summary).toList(), unparked, List.of(), List.of());
    }
}
