package dev.pool.core.internal.engine;

import dev.pool.core.internal.order.Entry;
import dev.pool.core.internal.queue.Spin;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.timer.Helpers;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's loop: run the first entry, then take from the backlog until it is time to retire.
 *
 * <pre>
 *   OFF ──▶ WAITING ◀──▶ ACTIVE        It stays ACTIVE from one entry to the next while the backlog has them,
 *    ▲       │  ▲▼                     so a busy worker makes no atomic update of its own.
 *    └───────┘ INTERRUPTING
 * </pre>
 *
 * A waiting worker is woken by an interrupt, the one signal that every queue understands. The sender first moves it to
 * INTERRUPTING, which the worker cannot leave, so the interrupt lands before the next entry starts and is cleared there.
 *
 * <p>A running entry is interrupted through {@link #interruptIf}, for which the worker pays one read of its own field:
 *
 * <pre>
 *   sender                                 worker
 *   1. counts itself in interrupters       a. shows that its entry has ended
 *   2. checks that the entry still runs    b. takes the next one or retires, which is an atomic update and so a fence
 *   3. interrupts, and counts itself out   c. waits until there are no interrupters, and clears its interrupt
 * </pre>
 *
 * If step 2 passes, it came before step a, so step c sees step 1 and waits for step 3.
 *
 * <p>An {@link OutOfMemoryError} does not end a worker, as anything else that an entry throws does: just then, there
 * would be no memory to replace it with.
 */
public final class Worker extends Chain.Link<Worker> implements Runnable {
    private static final int OFF = 0;
    private static final int WAITING = 1;
    private static final int INTERRUPTING = 2;
    private static final int ACTIVE = 3;

    /** How often, at most, a worker that is kept for a scheduler's timers asks whether it still is. */
    private static final long KEPT_NANOS = 1_000_000_000;

    private static final AtomicIntegerFieldUpdater<Worker> PHASE =
            AtomicIntegerFieldUpdater.newUpdater(Worker.class, "phase");
    private static final AtomicIntegerFieldUpdater<Worker> INTERRUPTERS =
            AtomicIntegerFieldUpdater.newUpdater(Worker.class, "interrupters");
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    final Engine engine;
    private final WorkerState state;

    /** Set before the thread starts, under the lock of {@link Workers}. */
    @Nullable
    Thread thread;

    /** Runs before anything in the backlog. Once the thread has started, only that thread touches it. */
    private @Nullable Runnable next;

    private volatile int phase;
    private volatile int interrupters;

    /** Whether it has to tell the {@link WorkerTarget} when its entry ends. */
    volatile boolean excused;

    Worker(Engine engine, @Nullable Runnable first, long submittedAt) {
        this.engine = engine;
        this.next = first;
        this.phase = first == null ? OFF : ACTIVE;
        this.state = engine.runner.newState(this);
        state.queuedAt = submittedAt;
    }

    /** The worker, of any pool, that this thread is. */
    public static @Nullable Worker current() {
        return CURRENT.get();
    }

    public Thread thread() {
        return Objects.requireNonNull(thread);
    }

    public Engine engine() {
        return engine;
    }

    public WorkerState state() {
        return state;
    }

    @Override
    public void run() {
        if (thread == null) {
            return; // The factory started the thread itself, and that start has been undone.
        }
        boolean killed = true;
        try {
            while (!runUntilRetired()) {
                Heap.pause();
                state.paused = true;
            }
            killed = false;
        } catch (Throwable failure) {
            if (!engine.runner.tryLogUncaught(failure)) {
                throw failure;
            }
        } finally {
            phase = OFF;
            awaitInterrupters();
            countAgainIfExcused();
            engine.workers.workerEnded(this, killed);
        }
    }

    /** Returns false if memory ran out first. */
    private boolean runUntilRetired() {
        try {
            CURRENT.set(this);
            try {
                while (runNext()) {}
            } finally {
                CURRENT.remove();
            }
            return true;
        } catch (OutOfMemoryError e) {
            Helpers.report(e);
            return false;
        }
    }

    /** A method of its own, so that no frame refers to a finished entry while the worker waits. */
    private boolean runNext() {
        Runnable entry = next;
        if (entry != null) {
            next = null;
        } else {
            entry = take();
            if (entry == null) {
                return false;
            }
        }
        awaitInterrupters();
        // Cleared first and checked second: shutdownNow sets STOP and then interrupts, so its interrupt is never lost.
        Thread.interrupted();
        if (ControlWord.isStopped(engine.control.read())) {
            thread().interrupt();
        }
        Entry keyed = Entry.keyed(entry);
        if (keyed == null) {
            engine.runner.run(this, entry);
        } else {
            runAndReleaseKey(keyed);
        }
        return true;
    }

    private void runAndReleaseKey(Entry entry) {
        boolean returned = false;
        try {
            engine.runner.run(this, entry);
            returned = true;
        } finally {
            if (returned && mayGoOn()) {
                next = engine.backlog.releaseKeyAndPoll(entry, state);
            } else {
                engine.backlog.releaseKey(entry);
            }
            engine.afterFreeing();
        }
    }

    /** Returns null once the worker has retired and left the count. */
    private @Nullable Runnable take() {
        Runnable entry = phase == ACTIVE && mayGoOn() ? poll() : null;
        if (entry == null) {
            entry = takeWhenReady();
        }
        if (entry != null) {
            engine.admission.signalRoom();
        }
        return entry;
    }

    private @Nullable Runnable poll() {
        try {
            return engine.backlog.poll(state);
        } catch (OutOfMemoryError e) {
            return null;
        }
    }

    /** Whether it may take another entry without asking if it is still needed. */
    private boolean mayGoOn() {
        countAgainIfExcused();
        int word = engine.control.read();
        return !ControlWord.isStopped(word) && ControlWord.workers(word) <= engine.limits.max();
    }

    private void countAgainIfExcused() {
        if (excused) {
            engine.target.countAgain(this);
        }
    }

    private @Nullable Runnable takeWhenReady() {
        if (phase == ACTIVE) {
            engine.workers.becameIdle();
        }
        phase = WAITING;
        Runnable entry = null;
        try {
            entry = awaitEntry();
        } finally {
            while (!PHASE.compareAndSet(this, WAITING, entry == null ? OFF : ACTIVE)) {
                Spin.yieldProcessor();
            }
            engine.workers.becameBusy();
        }
        state.paused = true;
        if (entry != null) {
            engine.peaks.noteBusy();
        }
        try {
            if (entry != null && engine.runner.growsOnDequeue()) {
                engine.target.signalWork();
                engine.workers.startIfWanted();
            }
        } catch (OutOfMemoryError inForeignQueue) {
            // The entry in hand must still run.
        }
        return entry;
    }

    /** WAITING is written before the word and the limits are read, so whoever changes them later will interrupt. */
    private @Nullable Runnable awaitEntry() {
        boolean idleTooLong = false;
        while (true) {
            int word = engine.control.read();
            Limits limits = engine.limits;
            try {
                if (isNeeded(word, limits, idleTooLong)) {
                    idleTooLong = false;
                    Runnable entry = engine.backlog.await(state, patience(word, limits));
                    if (entry != null) {
                        return entry;
                    }
                    idleTooLong = true;
                } else if (engine.control.tryRemoveWorker(word)) {
                    return null;
                }
            } catch (InterruptedException lookAgain) {
                // The settings or the run state have changed.
            } catch (OutOfMemoryError e) {
                Heap.pause();
            }
        }
    }

    private long patience(int word, Limits limits) {
        if (!limits.retiresIdle(ControlWord.workers(word))) {
            return Waiters.FOREVER;
        }
        long nanos = limits.keepAliveNanos();
        if (nanos < KEPT_NANOS && engine.workers.keepsOne(word)) {
            return KEPT_NANOS;
        }
        return nanos < Admission.FOREIGN_WAIT_NANOS && engine.admission.hasPendingOffer()
                ? Admission.FOREIGN_WAIT_NANOS
                : nanos;
    }

    private boolean isNeeded(int word, Limits limits, boolean idleTooLong) {
        int workers = ControlWord.workers(word);
        if (ControlWord.isStopped(word) || workers > limits.max()) {
            return false;
        }
        if (idleTooLong && limits.retiresIdle(workers)) {
            return (workers == 1 && !engine.backlog.isEmpty()) || engine.workers.keepsOne(word);
        }
        return ControlWord.isRunning(word) || !engine.backlog.isEmpty();
    }

    /** Interrupts the worker if it is waiting, and says whether it was. Needs the lock of {@link Workers}. */
    boolean interruptIfIdle() {
        if (phase != WAITING || !PHASE.compareAndSet(this, WAITING, INTERRUPTING)) {
            return false;
        }
        try {
            thread().interrupt();
        } finally {
            phase = WAITING;
        }
        return true;
    }

    /** Interrupts the entry that is running if {@code stillRuns}, and never a later one. Says whether it did. */
    public boolean interruptIf(BooleanSupplier stillRuns) {
        INTERRUPTERS.incrementAndGet(this);
        try {
            boolean runs = stillRuns.getAsBoolean();
            if (runs) {
                thread().interrupt();
            }
            return runs;
        } finally {
            INTERRUPTERS.decrementAndGet(this);
        }
    }

    private void awaitInterrupters() {
        while (interrupters != 0) {
            Spin.yieldProcessor();
            state.paused = true;
        }
    }

    /** Call as an entry that {@linkplain Peaks#spansTick spans a tick} ends. */
    public void noteBacklog(long now) {
        if (engine.peaks.noteBacklog(now)) {
            state.paused = true;
        }
    }

    public boolean isActive() {
        return phase == ACTIVE;
    }
}
