package dev.pool.core;

import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.Recorder;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.Statistics;
import dev.pool.core.stats.TaskStats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Looks at a built pool while it runs, and stops no worker. The backlog may put its tasks in order to answer. */
final class Inspection {
    private Inspection() {}

    static PoolSnapshot snapshot(BuiltPool pool) {
        Engine engine = pool.engine;
        Statistics statistics = pool.ledger.statistics;
        List<Worker> workers = engine.workers.list();
        long oldest = engine.backlog.oldestQueuedAt();
        long now = System.nanoTime();
        List<RunningTask> running = running(workers, statistics, now);
        Statistics.Report report = statistics.report(recorders(workers), running, now);
        int word = engine.control.read();
        return new PoolSnapshot(
                engine.settings(),
                Control.state(word),
                now,
                Control.workers(word),
                engine.workers.largest(),
                engine.backlog.size(),
                oldest == 0 ? 0 : Math.max(0, now - oldest),
                report.submitted(),
                report.outcomes(),
                report.waitTime(),
                report.runTime(),
                running,
                report.tasks());
    }

    private static List<RunningTask> running(List<Worker> workers, Statistics statistics, long now) {
        List<RunningTask> running = new ArrayList<>();
        for (Worker worker : workers) {
            Desk desk = worker.desk;
            int name = desk.name;
            if (name != Desk.NOTHING) {
                long age = Math.max(0, now - desk.since);
                running.add(new RunningTask(statistics.text(name), worker.thread(), age, awaited(desk.awaiting)));
            }
        }
        running.sort(Comparator.comparingLong(RunningTask::runNanos).reversed());
        return List.copyOf(running);
    }

    private static RunningTask.@Nullable Awaited awaited(Desk.@Nullable Wait wait) {
        if (wait == null || wait.task().outcome() != null) {
            return null;
        }
        Task task = wait.task();
        return new RunningTask.Awaited(
                task.pool.engine.settings().name(),
                task.nameText(),
                task.runner(),
                wait.timed() || task.endsByItself());
    }

    private static List<Recorder> recorders(List<Worker> workers) {
        return workers.stream()
                .map(worker -> worker.desk.recorder)
                .filter(Objects::nonNull)
                .toList();
    }

    static List<QueuedTask> queued(BuiltPool pool, int most, long now) {
        List<QueuedTask> queued = new ArrayList<>();
        for (Walk entries = pool.engine.backlog.walk(); queued.size() < most && entries.hasNext(); ) {
            Runnable entry = entries.next();
            if (entry instanceof Task task) {
                boolean awaited =
                        task.future != null ? task.future.getNumberOfDependents() > 0 : Task.isForeignFuture(task);
                queued.add(new QueuedTask(
                        task.nameText(), Math.max(0, now - task.submittedAt), task.submitterId, awaited));
            } else {
                queued.add(new QueuedTask(TaskStats.UNNAMED, 0, 0, Task.isForeignFuture(entry)));
            }
        }
        return queued;
    }

    /**
     * The order matters. If as many tasks had ended at the start as have been submitted at the end, then none came in
     * between, and the workers seen at rest in between had also finished the callbacks that could have submitted one.
     */
    static boolean isIdle(BuiltPool pool) {
        Statistics statistics = pool.ledger.statistics;
        long ended = statistics.ended(recorders(pool.engine.workers.list()));
        return pool.engine.workers.active() == 0 && pool.engine.backlog.isEmpty() && ended >= statistics.submitted();
    }
}
