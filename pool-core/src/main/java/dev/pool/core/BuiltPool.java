package dev.pool.core;

import dev.pool.core.Admission.Verdict;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.function.Consumer;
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

    private final QueueView view = new QueueView(this);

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
        Verdict verdict;
        try {
            verdict = engine.admission.admit(entry, now);
        } catch (Throwable fromQueueOrKey) {
            end(entry, Outcome.REJECTED);
            throw fromQueueOrKey;
        }
        if (verdict == Verdict.ADMITTED || rejection.admitsAfterAll(entry, now, verdict)) {
            admitted(entry);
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

    /** Removes a queued entry and ends it. Returns false if another thread got to it first. */
    boolean evict(Runnable entry, Outcome outcome) {
        if (!engine.backlog.remove(entry)) {
            return false;
        }
        try {
            return end(entry, outcome);
        } finally {
            afterRemoval();
        }
    }

    /** Frees the place of a task that can no longer start on a worker. A worker that has it in hand will skip it. */
    void withdraw(Task task) {
        if (unqueue(task)) {
            afterRemoval();
        }
    }

    boolean unqueue(Task task) {
        return engine.backlog.remove(task);
    }

    void afterRemoval() {
        engine.workers.startIfWanted(); // The next task of a key may have been queued.
        engine.afterRemoval();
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
        for (Runnable entry : engine.backlog) {
            if (test.test(Task.given(entry)) && evict(entry, Outcome.CANCELLED) && ++cancelled == most) {
                break;
            }
        }
        return cancelled;
    }

    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> unstarted = new ArrayList<>();
        stop(entry -> unstarted.add(Task.given(entry)));
        return unstarted;
    }

    private void stop(Consumer<Runnable> abandoned) {
        engine.termination.stop(entry -> {
            if (end(entry, Outcome.ABANDONED)) {
                abandoned.accept(entry);
            }
        });
    }

    /** The running tasks are listed before the interrupt, which makes most of them return at once. */
    Map<String, Integer> shutdownNowAndCancel() {
        Map<String, Integer> left = new TreeMap<>();
        List<Runnable> unfinished = new ArrayList<>();
        List<Worker> workers = engine.workers.list();
        for (Worker worker : workers) {
            int name = worker.desk.name;
            if (name != Desk.NOTHING) {
                left.merge(ledger.statistics.text(name), 1, Integer::sum);
            }
        }
        stop(entry -> {
            left.merge(
                    ledger.statistics.text(entry instanceof Task task ? task.name : Statistics.UNNAMED),
                    1,
                    Integer::sum);
            unfinished.add(Task.given(entry));
        });
        for (Worker worker : engine.workers.list()) {
            Task running = worker.desk.task;
            if (running != null) {
                unfinished.add(running.given);
            }
        }
        for (Runnable task : unfinished) {
            if (task instanceof Future<?> future) {
                future.cancel(true);
            }
        }
        return left;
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
