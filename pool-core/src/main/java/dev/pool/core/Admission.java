package dev.pool.core;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds an entry a place: a new worker while below core, then the backlog, then a new worker up to max. */
final class Admission {
    /** Unless it is ADMITTED, the entry is the caller's again. */
    enum Verdict {
        ADMITTED,
        FULL,
        CLOSED,
        /** There was room for a thread, which could not be started. */
        NO_THREAD
    }

    /** A foreign queue can be woken for nothing but room, so a wait in it is cut up to notice everything else. */
    private static final long FOREIGN_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Engine engine;
    private final Control control;
    private final Backlog backlog;
    private final Workers workers;
    private final Waiters blocked = Waiters.producers(this::worthRetrying, Parker::ofCurrentThread);

    Admission(Engine engine) {
        this.engine = engine;
        this.control = engine.control;
        this.backlog = engine.backlog;
        this.workers = engine.workers;
    }

    Verdict admit(Runnable entry, long now) {
        int word = control.read();
        if (!Control.isRunning(word)) {
            return Verdict.CLOSED;
        }
        Limits limits = engine.limits;
        if (Control.workers(word) < limits.core() && startWith(entry, now, limits.core()) == Workers.Start.STARTED) {
            return Verdict.ADMITTED;
        }
        return backlog.offer(entry, now) ? recheck(entry) : overflow(entry, now);
    }

    /** Queues without trying a new worker first, as an offer to the queue itself does. */
    Verdict enqueue(Runnable entry, long now) {
        if (!Control.isRunning(control.read())) {
            return Verdict.CLOSED;
        }
        return backlog.offer(entry, now) ? recheck(entry) : Verdict.FULL;
    }

    /** The read that follows the queueing: the pool may have shut down, or lost its workers, since the one before. */
    private Verdict recheck(Runnable entry) {
        int word = control.read();
        if (!Control.isRunning(word) && takeBack(entry)) {
            return Verdict.CLOSED;
        }
        boolean unserved = workers.startIfWanted(word) == Workers.Start.FAILED
                && engine.runner.survivesStartFailure()
                && Control.workers(control.read()) == 0;
        return unserved && takeBack(entry) ? Verdict.NO_THREAD : Verdict.ADMITTED;
    }

    private boolean takeBack(Runnable entry) {
        boolean removed = backlog.remove(entry);
        if (removed) {
            engine.afterRemoval();
        }
        return removed;
    }

    private Verdict overflow(Runnable entry, long now) {
        return switch (startWith(entry, now, engine.limits.max())) {
            case STARTED -> Verdict.ADMITTED;
            case FAILED -> Verdict.NO_THREAD;
            case REFUSED -> Control.isRunning(control.read()) ? Verdict.FULL : Verdict.CLOSED;
        };
    }

    private Workers.Start startWith(Runnable entry, long now, int bound) {
        if (Control.workers(control.read()) >= bound || !backlog.tryTakeTurn(entry)) {
            return Workers.Start.REFUSED;
        }
        Workers.Start start = workers.start(entry, now, bound);
        if (start != Workers.Start.STARTED && Task.keyed(entry) != null) {
            backlog.endTurn(entry);
            workers.startIfWanted();
        }
        return start;
    }

    /** Retries {@link #admit}, or {@link #enqueue} if {@code queueOnly}, while the pool is full, for {@code nanos}. */
    Verdict awaitRoom(Runnable entry, long now, long nanos, boolean queueOnly) throws InterruptedException {
        if (backlog instanceof ForeignBacklog foreign) {
            long start = System.nanoTime();
            for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
                if (queueOnly) {
                    workers.start(null, 0, 1); // A queue with no room of its own needs a worker to take the offer.
                }
                if (foreign.offerWithin(entry, Math.min(left, FOREIGN_WAIT_NANOS))) {
                    return recheck(entry);
                }
                Verdict verdict = retry(entry, now, queueOnly);
                if (verdict != null) {
                    return verdict;
                }
            }
            return Verdict.FULL;
        }
        Verdict verdict = blocked.await(() -> retry(entry, now, queueOnly), nanos);
        return verdict == null ? Verdict.FULL : verdict;
    }

    /** Null means "wait on". */
    private @Nullable Verdict retry(Runnable entry, long now, boolean queueOnly) {
        Verdict verdict = queueOnly ? enqueue(entry, now) : admit(entry, now);
        if (verdict == Verdict.FULL) {
            return null;
        }
        return verdict == Verdict.NO_THREAD && Control.workers(control.read()) > 0 ? null : verdict;
    }

    private boolean worthRetrying() {
        return !Control.isRunning(control.read()) || backlog.hasRoom();
    }

    /** Call after the maximum has risen or a worker has ended. Only each blocked submitter knows if it can use a thread. */
    void signalGrowth() {
        blocked.wakeAll();
    }

    /** Call after anything else that may let a blocked submitter go on: room in the backlog, or a shutdown. */
    void signalRoom() {
        blocked.signal();
    }
}
