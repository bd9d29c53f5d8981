package dev.pool.core.internal.engine;

import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.Entry;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.RunState;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one pool, and its settings.
 *
 * <pre>
 *   Admission ──▶ Backlog ──▶ Worker ──▶ Runner
 *       │                       ▲
 *       └──────▶ Workers ───────┘          all read the ControlWord; Termination moves its state
 * </pre>
 *
 * <p><b>No entry is stranded.</b> Whoever queues an entry then reads the control word, and whoever changes the word (to
 * shut down, or to retire) then reads the backlog. One of the two sees the other, and sees to the entry.
 *
 * <p><b>Lock order:</b> the retuning lock, then a queue's. The locks of {@link Workers} and {@link Waiters} are leaves.
 * No hook, listener or future's callback runs under any of them.
 */
public final class Engine {
    public final Backlog backlog;
    public final Workers workers;
    public final Admission admission;
    public final Termination termination;
    public final Peaks peaks = new Peaks(this);
    public final WorkerTarget target = new WorkerTarget(this);

    final ControlWord control = new ControlWord();

    private final ReentrantLock retuning = new ReentrantLock();

    /** Written under {@link #retuning}. */
    volatile Limits limits;

    /** Written once, before the pool is published. */
    @SuppressWarnings("NullAway.Init")
    Runner runner;

    /** The caller owes a call of {@link #runWith}, whose argument may need the engine. */
    public Engine(PoolSettings settings, Backlog backlog, ThreadFactory factory) {
        this.limits = Limits.of(settings, 0);
        this.backlog = backlog;
        this.workers = new Workers(this, factory);
        this.admission = new Admission(this);
        this.termination = new Termination(this);
    }

    public void runWith(Runner runner) {
        this.runner = runner;
    }

    public Limits limits() {
        return limits;
    }

    public PoolSettings settings() {
        return limits.settings();
    }

    public RunState runState() {
        return ControlWord.state(control.read());
    }

    /** May be stale as soon as it is returned. */
    public int workerCount() {
        return ControlWord.workers(control.read());
    }

    /** The worker of this engine that the calling thread is, if any. */
    public @Nullable Worker currentWorker() {
        Worker worker = Worker.current();
        return worker != null && worker.engine == this ? worker : null;
    }

    /** Puts all of a change in force, or none of it if {@code change} throws or the result is refused. */
    public PoolSettings retune(UnaryOperator<PoolSettings> change) {
        return update(now -> Limits.of(
                        now.settings().with(change.apply(now.settings()).toMap()), now.target()))
                .settings();
    }

    /**
     * Sets how many threads the pool runs while entries wait, within its core and maximum sizes, which stay as they are.
     * Surplus workers retire after their entry. Zero returns to the settings alone.
     */
    void limitTo(int target) {
        update(now -> Limits.of(now.settings(), target));
    }

    private Limits update(UnaryOperator<Limits> change) {
        Limits before;
        Limits after;
        retuning.lock();
        try {
            before = limits;
            after = change.apply(before);
            int capacity = after.settings().queueCapacity();
            if (capacity != before.settings().queueCapacity()) {
                backlog.resize(capacity);
            }
            limits = after;
        } finally {
            retuning.unlock();
        }
        if (after.retiresSoonerThan(before)) {
            workers.interruptIdle(Integer.MAX_VALUE);
        }
        if (after.core() > before.core() || after.wanted() > before.wanted()) {
            workers.startForBacklog(Math.max(after.core() - before.core(), after.wanted() - before.wanted()));
        }
        admission.signalFreeThread();
        return after;
    }

    /** Takes an entry that can no longer start out of the backlog, unless another thread has. The caller holds off termination. */
    public void remove(Runnable entry) {
        try {
            peaks.noteRemoval();
            if (backlog.remove(entry)) {
                afterFreeing();
            }
        } catch (OutOfMemoryError inRemoval) {
            // The caller still owes its count and its future. If it is still queued, a worker will skip it.
        }
    }

    /** Call for an entry that was taken from the backlog and will not run. */
    public void releaseKey(Runnable taken) {
        Entry keyed = Entry.keyed(taken);
        if (keyed != null) {
            backlog.releaseKey(keyed);
        }
        afterFreeing();
    }

    /** Call after room or a key has come free, other than by a worker's poll. */
    public void afterFreeing() {
        workers.startIfWanted(); // The next entry of a key may have become ready.
        admission.signalRoom();
    }
}
