package dev.pool.core;

import dev.pool.core.settings.PoolSettings;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;

/**
 * The parts of one pool, and its settings.
 *
 * <pre>
 *   Admission ──▶ Backlog ──▶ Worker ──▶ Runner
 *       │                       ▲
 *       └──────▶ Workers ───────┘          all read Control; Termination moves its state
 * </pre>
 *
 * <p><b>No task is stranded.</b> Whoever queues an entry then reads the control word, and whoever changes the word (to
 * shut down, or to retire) then reads the backlog. One of the two sees the other, and sees to the entry.
 *
 * <p><b>Lock order:</b> the retuning lock, then a queue's. The locks of {@link Workers} and
 * {@link Waiters} are leaves. No hook, listener or future's callback runs under any of them.
 */
final class Engine {
    final Control control = new Control();
    final Backlog backlog;
    final Runner runner;
    final Workers workers;
    final Admission admission;
    final Termination termination;

    private final ReentrantLock retuning = new ReentrantLock();

    /** Written under {@link #retuning}. */
    volatile Limits limits;

    Engine(PoolSettings settings, Backlog backlog, ThreadFactory factory, Runner runner) {
        this.limits = Limits.of(settings);
        this.backlog = backlog;
        this.runner = runner;
        this.workers = new Workers(this, factory);
        this.admission = new Admission(this);
        this.termination = new Termination(this);
    }

    PoolSettings settings() {
        return limits.settings();
    }

    /** Puts all of a change in force, or none of it if {@code change} throws or the result is refused. */
    PoolSettings retune(UnaryOperator<PoolSettings> change) {
        Limits before;
        Limits after;
        retuning.lock();
        try {
            before = limits;
            after = Limits.of(
                    before.settings().with(change.apply(before.settings()).toMap()));
            int capacity = after.settings().queueCapacity();
            if (capacity != before.settings().queueCapacity()) {
                backlog.resize(capacity);
            }
            limits = after;
        } finally {
            retuning.unlock();
        }
        if (after.retiresSoonerThan(before)) {
            workers.nudgeAll();
        }
        if (after.core() > before.core() || after.wanted() > before.wanted()) {
            workers.startForBacklog(Math.max(after.core() - before.core(), after.wanted() - before.wanted()));
        }
        admission.signalGrowth();
        return after.settings();
    }

    /** Call after room or a key has come free, other than by a worker's poll. */
    void afterFreeing() {
        workers.startIfWanted(); // The next task of a key may have been queued.
        admission.signalRoom();
    }

    /** The same, if an entry has left the backlog while nothing holds off termination. */
    void afterRemoval() {
        afterFreeing();
        termination.tryTerminate();
    }
}
