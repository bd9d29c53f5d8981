package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.TaskStats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Infers for how long, at least, the threads of a watched executor have been in their tasks. All have been since the
 * executor last started or completed one, and each has been since it last used a processor. Not thread-safe.
 */
public final class TaskAges {
    /** How many threads' processor times are read in a round. */
    private static final int MOST_TIMED = 512;

    private record CpuTime(long used, long since) {}

    /** The first of the unbroken run of snapshots, up to the latest, between which no task started or ended. */
    private @Nullable ExecutorSnapshot still;

    private Map<Thread, CpuTime> cpuTimes = Map.of();

    /**
     * Takes the next snapshot.
     *
     * @param busy the executor's threads if work waits, since all are busy then; otherwise none
     * @return their tasks, longest first
     */
    public List<RunningTask> update(ExecutorSnapshot now, List<Thread> busy, ToLongFunction<Thread> cpuNanos) {
        Long completed = now.completed();
        if (still == null
                || completed == null
                || !completed.equals(still.completed())
                || now.active() != still.active()) {
            still = now;
        }
        long ofAll = now.nanoTime() - still.nanoTime();
        Map<Thread, CpuTime> earlier = cpuTimes;
        cpuTimes = new HashMap<>();
        List<RunningTask> running = new ArrayList<>();
        for (Thread thread : busy) {
            long used = cpuTimes.size() < MOST_TIMED ? cpuNanos.applyAsLong(thread) : -1;
            CpuTime last = earlier.get(thread);
            CpuTime time = last != null && last.used() == used ? last : new CpuTime(used, now.nanoTime());
            if (used >= 0) {
                cpuTimes.put(thread, time);
            }
            running.add(task(TaskStats.UNNAMED, thread, Math.max(ofAll, now.nanoTime() - time.since())));
        }
        running.sort(Comparator.comparingLong(RunningTask::runNanos).reversed());
        return running;
    }

    /** A task of which nothing else is known. */
    public static RunningTask task(String name, Thread thread, long runNanos) {
        return new RunningTask(name, thread, runNanos, 0, false, RunningTask.Interrupt.NONE, null);
    }
}
