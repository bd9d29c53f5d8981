package dev.pool.core.stress;

import static dev.pool.core.stats.Outcome.CALLER_RAN;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.DISCARDED;
import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;

import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One line of the stress test's ledger: a task, and all that the test has seen happen to it. */
final class StressJob implements Runnable {
    /** What tasks, hooks and factories throw on purpose. */
    @SuppressWarnings("serial")
    static final class Planted extends RuntimeException {
        Planted() {
            super("planted", null, false, false);
        }
    }

    enum Behaviour {
        RETURN,
        THROW,
        REPORT,
        PAUSE,
        INTERRUPT_SELF
    }

    /** A key of one producer, which alone knows the order of its tasks. Only the pool guards {@link #last}. */
    static final class Lane {
        final AtomicInteger inside = new AtomicInteger();
        int last = -1;
    }

    /** Someone else's future, which the pool must never drop. */
    static final class Foreign extends FutureTask<Object> {
        final StressJob job;

        Foreign(StressJob job) {
            super(job, null);
            this.job = job;
        }
    }

    private final int sequence;
    private final Behaviour behaviour;
    private final AtomicInteger runs = new AtomicInteger();

    // Each is written by one thread, and read once the producers and the pool have ended.
    Runnable given = this;
    Future<?> future;
    Lane lane;
    boolean mayExpire;
    boolean vetoed;
    Outcome told;
    private Outcome handedBack;
    private boolean onCaller;
    private boolean startedInterrupted;
    private boolean outOfTurn;
    private boolean handedBackTwice;

    StressJob(int sequence, Behaviour behaviour) {
        this.sequence = sequence;
        this.behaviour = behaviour;
    }

    /** The job behind what a hook or a handler was given, or null for one of the pool's own futures. */
    static StressJob of(Runnable given) {
        return given instanceof StressJob job ? job : given instanceof Foreign foreign ? foreign.job : null;
    }

    @Override
    public void run() {
        Thread self = Thread.currentThread();
        runs.incrementAndGet();
        onCaller = self instanceof StressProducer;
        startedInterrupted = !onCaller && self.isInterrupted();
        if (lane != null) {
            outOfTurn = lane.inside.incrementAndGet() != 1 || lane.last >= sequence;
            lane.last = sequence;
        }
        try {
            switch (behaviour) {
                case RETURN -> {}
                case THROW -> throw new Planted();
                case REPORT -> Internals.markFailed();
                case PAUSE -> LockSupport.parkNanos(100_000);
                case INTERRUPT_SELF -> self.interrupt();
            }
        } finally {
            if (lane != null) {
                lane.inside.decrementAndGet();
            }
        }
    }

    /** The pool gave the task up unstarted, in a way that stands for {@code outcome}. */
    synchronized void handBack(Outcome outcome) {
        handedBackTwice |= handedBack != null;
        handedBack = outcome;
    }

    boolean wasRejected() {
        return handedBack == REJECTED;
    }

    /** Works out the outcome from what the test saw, and fails if that is not one consistent story. */
    Outcome audit(boolean strayInterrupts) {
        Outcome outcome = handedBack != null ? handedBack : future != null ? fromFuture() : fromRuns();
        int ran = runs.get();
        boolean stopped = outcome == CANCELLED || outcome == EXPIRED;
        boolean mustRun = outcome == SUCCEEDED || outcome == CALLER_RAN || (outcome == FAILED && !vetoed);
        require(
                mustRun ? ran == 1 : ran <= (stopped && handedBack == null ? 1 : 0),
                outcome,
                "ran too often or too seldom");
        require(!handedBackTwice, outcome, "was handed back twice");
        require(!outOfTurn, outcome, "ran out of its key's turn");
        require(!startedInterrupted || stopped || strayInterrupts, outcome, "got another task's interrupt");
        require(outcome != EXPIRED || mayExpire, outcome, "expired with no timeout");
        require(
                !(given instanceof Foreign) || (outcome != DISCARDED && outcome != EXPIRED),
                outcome,
                "was someone else's future");
        require(told == null || told == outcome, told, "ended otherwise than the listener was told");
        return outcome;
    }

    private Outcome fromRuns() {
        if (told == EXPIRED) {
            return EXPIRED;
        }
        if (vetoed) {
            return FAILED;
        }
        return runs.get() == 0 ? DISCARDED : onCaller ? CALLER_RAN : fails() ? FAILED : SUCCEEDED;
    }

    private Outcome fromFuture() {
        require(future.isDone(), null, "has a future that is still open");
        if (future.isCancelled()) {
            return CANCELLED;
        }
        CompletableFuture<?> done = (CompletableFuture<?>) future;
        Throwable failure = done.isCompletedExceptionally()
                ? done.handle((result, thrown) -> thrown).join()
                : null;
        if (failure instanceof TimeoutException) {
            return EXPIRED;
        }
        if (failure instanceof RejectedExecutionException) {
            return DISCARDED;
        }
        vetoed = failure != null && runs.get() == 0 && failure.getCause() instanceof Planted;
        boolean threw = behaviour == Behaviour.THROW;
        require(vetoed || (failure == null ? !threw && done.join() == this : threw), null, "has the wrong result");
        return onCaller ? CALLER_RAN : vetoed || fails() ? FAILED : SUCCEEDED;
    }

    private boolean fails() {
        return behaviour == Behaviour.THROW || behaviour == Behaviour.REPORT;
    }

    private void require(boolean holds, Outcome outcome, String complaint) {
        if (!holds) {
            throw new AssertionError("Task %d (%s, %s, %s runs, future %s) %s"
                    .formatted(sequence, behaviour, outcome, runs, future, complaint));
        }
    }
}
