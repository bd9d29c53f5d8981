package dev.pool.core;

import dev.pool.core.Admission.Verdict;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunState;
import dev.pool.core.stats.Statistics;
import dev.pool.core.stats.TaskStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The engine with every task accounted for: each way into the pool, and each way out of it but a worker's. */
final class BuiltPool implements Pool {
    final Engine engine;
    final Ledger ledger;
    final Intake intake;
    final Rejection rejection;

    /** What messages put before a setting's key. */
    final String keyPrefix;

    /** Shared by all who wait for this pool's futures. */
    final Spin resultSpin = new Spin();

    /** Set for good by {@link #shutdownNowAndCancel}. */
    volatile boolean cancellingAll;

    private final QueueView view = new QueueView(this);

    private volatile @Nullable Timeouts timeouts;

    BuiltPool(PoolExecutor owner, PoolBuilder builder) {
        PoolSettings settings = builder.settings();
        this.keyPrefix = builder.keyPrefix;
        this.ledger = new Ledger(settings.name(), builder.listeners);
        this.engine = new Engine(
                settings,
                builder.backlog(settings),
                builder.threads(settings, ledger.alerts),
                new RecordingRunner(owner, ledger));
        this.rejection = new Rejection(this, owner, builder.handler);
        this.intake = new Intake(this, builder.decorator);
    }

    @Override
    public Engine engine() {
        return engine;
    }

    /** Made on first use. If two threads each make one, both work. */
    Timeouts timeouts() {
        Timeouts known = timeouts;
        if (known == null) {
            known = new Timeouts();
            timeouts = known;
        }
        return known;
    }

    // ---- In.

    @Override
    public void execute(Runnable task) {
        execute(TaskOptions.NONE, task);
    }

    void execute(TaskOptions options, Runnable task) {
        long now = System.nanoTime();
        admit(intake.entryFor(options, task, now), now);
    }

    <V extends @Nullable Object> TaskFuture<V> submit(TaskOptions options, Object work, TaskFuture<V> future) {
        long now = System.nanoTime();
        admit(intake.taskFor(options, Objects.requireNonNull(work, "task"), future, now), now);
        return future;
    }

    private void admit(Runnable entry, long now) {
        Verdict verdict = tryAdmit(entry, now);
        if (verdict == Verdict.ADMITTED || rejection.admitsAfterAll(entry, now, verdict)) {
            admitted(entry);
        }
    }

    Verdict tryAdmit(Runnable entry, long now) {
        try {
            return engine.admission.admit(entry, now);
        } catch (Throwable fromQueue) {
            end(entry, Outcome.REJECTED);
            throw fromQueue;
        }
    }

    void admitted(Runnable entry) {
        if (entry instanceof Task task && task.deadlines != null) {
            task.deadlines.watchQueue(task);
        }
    }

    // ---- Out.

    /** Ends an unstarted entry that the caller has in hand. Returns false if it had ended already. */
    boolean end(Runnable entry, Outcome outcome) {
        if (!(entry instanceof Task task)) {
            ledger.count(null, Statistics.UNNAMED, entry, outcome);
        } else if (task.tryEndWaiting(outcome)) {
            task.announce();
        } else {
            return false;
        }
        return true;
    }

    /** Removes the walk's last entry and ends it. Returns false if another thread got to it first. */
    boolean evict(Walk walk, Outcome outcome) {
        Runnable entry = walk.last();
        engine.termination.hold();
        try {
            if (!walk.tryRemove()) {
                return false;
            }
            engine.afterFreeing();
            return end(entry, outcome);
        } finally {
            engine.termination.release();
        }
    }

    /** Frees the place of a task that can no longer start on a worker. A worker that has it in hand will skip it. */
    void withdraw(Task task) {
        if (engine.backlog.remove(task)) {
            engine.afterFreeing();
        }
    }

    @Override
    public boolean remove(Runnable task) {
        return task != null && cancelQueued(task::equals, 1) > 0;
    }

    /** Our own futures leave the queue as they are cancelled, so this finds only other people's. */
    @Override
    public void purge() {
        cancelQueued(task -> task instanceof Future<?> future && future.isCancelled(), Integer.MAX_VALUE);
    }

    int cancelQueued(Predicate<? super Runnable> test, int most) {
        int cancelled = 0;
        for (Walk walk = engine.backlog.walk(); cancelled < most && walk.hasNext(); ) {
            if (test.test(Task.given(walk.next())) && evict(walk, Outcome.CANCELLED)) {
                cancelled++;
            }
        }
        return cancelled;
    }

    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> unstarted = new ArrayList<>();
        engine.termination.stop(entry -> {
            if (end(entry, Outcome.ABANDONED)) {
                unstarted.add(Task.given(entry));
            }
        });
        return unstarted;
    }

    /**
     * The tasks are tallied before the interrupt, which makes most running ones return at once. A worker shows its task
     * and then reads {@link #cancellingAll}, and this does the reverse, so a task that is just starting is not missed.
     */
    Map<String, Integer> shutdownNowAndCancel() {
        engine.termination.hold();
        try {
            engine.control.advanceTo(RunState.STOP);
            Map<String, Integer> left = unfinished();
            cancellingAll = true;
            for (Worker worker : engine.workers.list()) {
                Task running = worker.desk.task;
                if (running != null) {
                    cancelFuture(running.given);
                }
            }
            shutdownNow().forEach(BuiltPool::cancelFuture);
            return left;
        } finally {
            engine.termination.release();
        }
    }

    private Map<String, Integer> unfinished() {
        Map<String, Integer> left = new TreeMap<>();
        for (TaskStats tasks : Inspection.snapshot(this).tasks()) {
            if (tasks.running() + tasks.queued() > 0) {
                left.put(tasks.name(), (int) (tasks.running() + tasks.queued()));
            }
        }
        return left;
    }

    static void cancelFuture(Runnable task) {
        if (task instanceof Future<?> future) {
            future.cancel(true);
        }
    }

    @Override
    public BlockingQueue<Runnable> queue() {
        return view;
    }

    @Override
    public RejectedExecutionHandler handler() {
        return rejection.handler();
    }

    @Override
    public void setHandler(RejectedExecutionHandler handler) {
        rejection.setHandler(handler);
    }
}
