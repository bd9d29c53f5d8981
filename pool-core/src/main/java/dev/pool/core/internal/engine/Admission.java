package dev.pool.core.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.Entry;
import dev.pool.core.internal.order.ForeignBacklog;
import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.Waiters;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Finds an entry a place: a new worker while below core, then the backlog, then a new worker up to max. */
public final class Admission {
    /** Unless it is ADMITTED, the entry is the caller's again. */
    public enum Verdict {
        ADMITTED,
        FULL,
        CLOSED,
        /** There was room for a thread, which could not be started. */
        NO_THREAD
    }

    /** A foreign queue can be woken for nothing but room, so a wait in it is cut up to notice everything else. */
    static final long FOREIGN_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Engine engine;
    private final ControlWord control;
    private final Backlog backlog;
    private final Workers workers;

    /** Submitters that wait for room in one of our own backlogs. */
    private final Waiters blocked = Waiters.producers(this::worthRetrying, Parker::ofCurrentThread);

    /** Set when a thread may have come free, and cleared by the blocked submitter that tries for it. */
    private volatile boolean threadFreed;

    /** Held by the one submitter that waits in a foreign queue. The others sleep in line for it. */
    private final ReentrantLock offering = new ReentrantLock(true);

    Admission(Engine engine) {
        this.engine = engine;
        this.control = engine.control;
        this.backlog = engine.backlog;
        this.workers = engine.workers;
    }

    public Verdict admit(Runnable entry, long now) {
        int word = control.read();
        if (!ControlWord.isRunning(word)) {
            return Verdict.CLOSED;
        }
        int core = engine.limits.core();
        if (ControlWord.workers(word) < core && startWith(entry, now, core) == Workers.Start.STARTED) {
            return Verdict.ADMITTED;
        }
        return backlog.offer(entry, now) ? recheck(entry) : overflow(entry, now);
    }

    /** Queues without trying a new worker first, as an offer to the queue itself does. */
    public Verdict enqueue(Runnable entry, long now) {
        if (!ControlWord.isRunning(control.read())) {
            return Verdict.CLOSED;
        }
        return backlog.offer(entry, now) ? recheck(entry) : Verdict.FULL;
    }

    /** The read that follows the queueing: the pool may have shut down, or lost its workers, since the one before. */
    private Verdict recheck(Runnable entry) {
        int word = control.read();
        if (!ControlWord.isRunning(word) && takeBack(entry)) {
            return Verdict.CLOSED;
        }
        Workers.Start start;
        try {
            start = workers.startIfWanted(word);
        } catch (OutOfMemoryError noThread) {
            // From a constructor's pool. A submitter that gets the error must not find that its task has run after all.
            if (engine.workerCount() == 0 && takeBack(entry)) {
                throw noThread;
            }
            return Verdict.ADMITTED;
        }
        boolean unserved =
                start == Workers.Start.FAILED && engine.runner.survivesStartFailure() && engine.workerCount() == 0;
        return unserved && takeBack(entry) ? Verdict.NO_THREAD : Verdict.ADMITTED;
    }

    private boolean takeBack(Runnable entry) {
        try {
            if (!backlog.remove(entry)) {
                return false;
            }
        } catch (OutOfMemoryError inSearch) {
            return false; // It stays admitted, like one that was queued a moment earlier.
        }
        engine.afterFreeing();
        engine.termination.tryTerminate();
        return true;
    }

    private Verdict overflow(Runnable entry, long now) {
        Workers.Start start = startWith(entry, now, engine.limits.max());
        if (start == Workers.Start.REFUSED) {
            return ControlWord.isRunning(control.read()) ? Verdict.FULL : Verdict.CLOSED;
        }
        return start == Workers.Start.STARTED ? Verdict.ADMITTED : Verdict.NO_THREAD;
    }

    private Workers.Start startWith(Runnable entry, long now, int bound) {
        Entry keyed = Entry.keyed(entry);
        if (engine.workerCount() >= bound || (keyed != null && !backlog.tryAcquireKey(keyed))) {
            return Workers.Start.REFUSED;
        }
        Workers.Start start = workers.start(entry, now, bound);
        if (start != Workers.Start.STARTED && keyed != null) {
            backlog.releaseKey(keyed);
            workers.startIfWanted();
        }
        return start;
    }

    // ---- Waiting for room.

    /** Retries {@link #admit}, or {@link #enqueue} if {@code queueOnly}, while the pool is full, for {@code nanos}. */
    public Verdict awaitRoom(Runnable entry, long now, long nanos, boolean queueOnly) throws InterruptedException {
        Verdict verdict = backlog instanceof ForeignBacklog foreign
                ? awaitIn(foreign, entry, now, nanos, queueOnly)
                : blocked.await(() -> retryAndPassOn(entry, now, queueOnly), nanos);
        return verdict == null ? Verdict.FULL : verdict;
    }

    /** Null means "wait on". */
    private @Nullable Verdict retry(Runnable entry, long now, boolean queueOnly) {
        Verdict verdict = queueOnly ? enqueue(entry, now) : admit(entry, now);
        boolean waits = verdict == Verdict.FULL || (verdict == Verdict.NO_THREAD && engine.workerCount() > 0);
        return waits ? null : verdict;
    }

    /**
     * A free thread wakes one submitter, which passes it on if there is still one. Only if it could not use the thread,
     * as when its key is busy, are all woken, since each alone knows whether it can.
     */
    private @Nullable Verdict retryAndPassOn(Runnable entry, long now, boolean queueOnly) {
        boolean offered = threadFreed;
        if (offered) {
            threadFreed = false;
        }
        Verdict verdict = retry(entry, now, queueOnly);
        if (offered && engine.workerCount() < engine.limits.max()) {
            if (verdict == null) {
                blocked.wakeAll();
            } else {
                threadFreed = true;
            }
        }
        return verdict;
    }

    private boolean worthRetrying() {
        return threadFreed || !ControlWord.isRunning(control.read()) || backlog.hasRoom();
    }

    /** Takes the lock and then reads the worker count. A worker that retires does the reverse, and is replaced. */
    private @Nullable Verdict awaitIn(ForeignBacklog queue, Runnable entry, long now, long nanos, boolean queueOnly)
            throws InterruptedException {
        long start = System.nanoTime();
        for (long left = nanos;
                left > 0 && offering.tryLock(left, NANOSECONDS);
                left = nanos - (System.nanoTime() - start)) {
            try {
                Verdict verdict = retry(entry, now, queueOnly);
                if (verdict != null) {
                    return verdict;
                }
                if (queueOnly) {
                    workers.start(null, 0, 1); // A queue with no room of its own needs a worker to take the offer.
                }
                if (!queue.offerWithin(entry, Math.min(nanos - (System.nanoTime() - start), FOREIGN_WAIT_NANOS))) {
                    continue;
                }
            } finally {
                offering.unlock();
            }
            return recheck(entry);
        }
        return null;
    }

    /** Whether a submitter is about to offer an entry to a foreign queue, which may have no room to show it in. */
    boolean hasPendingOffer() {
        return offering.isLocked() || offering.hasQueuedThreads();
    }

    /** Call after the limits have changed or a worker has ended. */
    void signalFreeThread() {
        threadFreed = true;
        blocked.signal();
    }

    /** Call after anything else that may let a blocked submitter go on: room in the backlog, or a shutdown. */
    void signalRoom() {
        blocked.signal();
    }
}
