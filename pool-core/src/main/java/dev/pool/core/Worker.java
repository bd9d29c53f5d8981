package dev.pool.core;

import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's loop: run the first entry, then take from the backlog until it is time to retire.
 *
 * <pre>
 *   OFF ──▶ WAITING ◀──▶ ACTIVE        It stays ACTIVE from one entry to the next while the backlog has them,
 *    ▲       │  ▲▼                     so a busy worker makes no atomic update of its own.
 *    └───────┘ NUDGED
 * </pre>
 *
 * A waiting worker is woken by an interrupt, the one signal that every queue understands. The sender first moves it to
 * NUDGED, which the worker cannot leave, so the interrupt lands before the next entry starts and is cleared there.
 */
final class Worker extends Chain.Link<Worker> implements Runnable {
    private static final int OFF = 0;
    private static final int WAITING = 1;
    private static final int NUDGED = 2;
    private static final int ACTIVE = 3;

    private static final VarHandle PHASE = Handles.field(MethodHandles.lookup(), "phase", int.class);
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    final Engine engine;
    final Desk desk = new Desk();

    /** Set before the thread starts, under the lock of {@link Workers}. */
    @Nullable
    Thread thread;

    /** Runs before anything in the backlog. Once the thread has started, only that thread touches it. */
    @Nullable
    Runnable handed;

    private volatile int phase;

    Worker(Engine engine, @Nullable Runnable first, long submittedAt) {
        this.engine = engine;
        this.handed = first;
        this.phase = first == null ? OFF : ACTIVE;
        desk.queuedAt = submittedAt;
    }

    /** The worker, of any pool, that this thread is. */
    static @Nullable Worker current() {
        return CURRENT.get();
    }

    Thread thread() {
        return Objects.requireNonNull(thread);
    }

    @Override
    public void run() {
        if (thread == null) {
            return; // The factory started the thread itself, and that start has been undone.
        }
        boolean killed = true;
        try {
            CURRENT.set(this);
            while (runNext()) {}
            killed = false;
        } finally {
            phase = OFF;
            CURRENT.remove();
            engine.workers.ended(this, killed);
        }
    }

    /** A method of its own, so that no frame refers to a finished entry while the worker waits. */
    private boolean runNext() {
        Runnable entry = handed;
        if (entry != null) {
            handed = null;
        } else {
            entry = take();
            if (entry == null) {
                return false;
            }
        }
        // Cleared first and checked second: shutdownNow sets STOP and then interrupts, so its interrupt is never lost.
        Thread.interrupted();
        if (Control.isStopped(engine.control.read())) {
            thread().interrupt();
        }
        engine.runner.run(this, entry);
        return true;
    }

    /** Returns null once the worker has retired and left the count. */
    private @Nullable Runnable take() {
        Runnable entry = phase == ACTIVE && mayGoOn() ? engine.backlog.poll(desk) : null;
        if (entry == null) {
            entry = takeWhenReady();
        }
        if (entry != null) {
            engine.admission.signalRoom();
        }
        return entry;
    }

    /** Whether it may take another entry without asking if it is still needed. */
    boolean mayGoOn() {
        int word = engine.control.read();
        return !Control.isStopped(word) && Control.workers(word) <= engine.limits.max();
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
                Spin.giveWay();
            }
            engine.workers.becameBusy();
        }
        desk.paused = true;
        if (entry != null && engine.runner.growsOnDequeue()) {
            engine.workers.startIfWanted();
        }
        return entry;
    }

    /** WAITING is written before the word and the limits are read, so whoever changes them later will nudge. */
    private @Nullable Runnable awaitEntry() {
        boolean idleTooLong = false;
        while (true) {
            int word = engine.control.read();
            Limits limits = engine.limits;
            if (!isNeeded(word, limits, idleTooLong)) {
                if (engine.control.tryRemoveWorker(word)) {
                    return null;
                }
                continue;
            }
            long patience = limits.retiresIdle(Control.workers(word)) ? limits.keepAliveNanos() : Waiters.FOREVER;
            try {
                Runnable entry = engine.backlog.await(desk, patience);
                if (entry != null) {
                    return entry;
                }
                idleTooLong = true;
            } catch (InterruptedException nudged) {
                idleTooLong = false;
            }
        }
    }

    private boolean isNeeded(int word, Limits limits, boolean idleTooLong) {
        int workers = Control.workers(word);
        if (Control.isStopped(word) || workers > limits.max()) {
            return false;
        }
        if (idleTooLong && limits.retiresIdle(workers)) {
            return workers == 1 && !engine.backlog.isEmpty();
        }
        return Control.isRunning(word) || !engine.backlog.isEmpty();
    }

    /** Interrupts the worker if it is waiting, and says whether it was. Needs the lock of {@link Workers}. */
    boolean nudge() {
        if (phase != WAITING || !PHASE.compareAndSet(this, WAITING, NUDGED)) {
            return false;
        }
        try {
            thread().interrupt();
        } finally {
            phase = WAITING;
        }
        return true;
    }

    boolean isActive() {
        return phase == ACTIVE;
    }

    long completed() {
        return desk.completed();
    }
}
