package dev.pool.core.internal.pool;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.order.BacklogIterator;
import dev.pool.core.internal.stats.Recorder;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.task.TaskWorkerState;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.ThreadTarget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Looks at a built pool while it runs, and stops no worker. */
final class Inspection {
    private final Engine engine;
    private final Statistics statistics;

    Inspection(Engine engine, Statistics statistics) {
        this.engine = engine;
        this.statistics = statistics;
    }

    PoolSnapshot snapshot(Function<PoolSettings, @Nullable ThreadTarget> target) {
        PoolSettings settings = engine.settings();
        List<Worker> workers = engine.workers.list();
        long oldest = engine.backlog.oldestQueuedAt();
        long now = System.nanoTime();
        List<RunningTask> running = running(workers, now);
        Statistics.Report report = statistics.report(recorders(workers), running, now);
        return new PoolSnapshot(
                settings,
                engine.runState(),
                now,
                engine.workerCount(),
                engine.workers.largest(),
                engine.backlog.size(),
                oldest == 0 ? 0 : Math.max(0, now - oldest),
                report.submitted(),
                report.outcomes(),
                report.waitTime(),
                report.runTime(),
                running,
                report.tasks(),
                target.apply(settings));
    }

    private List<RunningTask> running(List<Worker> workers, long now) {
        List<RunningTask> running = new ArrayList<>();
        for (Worker worker : workers) {
            RunningTask task = TaskWorkerState.of(worker).describe(statistics, now);
            if (task != null) {
                running.add(task);
            }
        }
        running.sort(Comparator.comparingLong(RunningTask::runNanos).reversed());
        return List.copyOf(running);
    }

    static List<Recorder> recorders(List<Worker> workers) {
        return workers.stream()
                .map(worker -> TaskWorkerState.of(worker).recorder)
                .toList();
    }

    List<QueuedTask> queued(int most, long now) {
        List<QueuedTask> queued = new ArrayList<>();
        for (BacklogIterator entries = engine.backlog.iterator(); queued.size() < most && entries.hasNext(); ) {
            Runnable entry = entries.next();
            boolean awaited = Task.mayBeAwaited(entry);
            queued.add(
                    entry instanceof Task task
                            ? new QueuedTask(
                                    task.nameText(), Math.max(0, now - task.submittedAt), task.submitterId, awaited)
                            : new QueuedTask(statistics.text(statistics.originOf(entry)), 0, 0, awaited));
        }
        return queued;
    }

    /** The threads that submitted those of the first {@code most} waiting tasks on whose futures somebody depends. */
    Set<Long> submittersOfAwaited(int most) {
        Set<Long> submitters = new HashSet<>();
        BacklogIterator entries = engine.backlog.iterator();
        for (int seen = 0; seen < most && entries.hasNext(); seen++) {
            if (entries.next() instanceof Task task && task.isAwaited()) {
                submitters.add(task.submitterId);
            }
        }
        return submitters;
    }

    Map<String, Integer> unfinished() {
        PoolSnapshot pool = snapshot(settings -> null);
        Map<String, Integer> left = new TreeMap<>();
        pool.tasks().forEach(tasks -> left.put(tasks.name(), (int) (tasks.running() + tasks.queued())));
        pool.running().stream()
                .filter(task -> task.thread() == Thread.currentThread())
                .forEach(own -> left.merge(own.name(), -1, Integer::sum));
        left.values().removeIf(count -> count <= 0);
        return left;
    }

    /**
     * The order matters. If as many tasks had ended at the start as have been submitted at the end, then none came in
     * between, and the workers seen at rest in between had also finished the callbacks that could have submitted one.
     */
    boolean isIdle() {
        Worker caller = engine.currentWorker();
        int callers = caller != null && TaskWorkerState.of(caller).hasUncountedTask() ? 1 : 0;
        long ended = statistics.ended(recorders(engine.workers.list()));
        return engine.workers.active() == (caller == null ? 0 : 1)
                && engine.backlog.isEmpty()
                && ended + callers >= statistics.submitted();
    }
}
