package dev.pool.core;

import dev.pool.core.internal.support.Handles;
import dev.pool.core.stats.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a built pool knows of one task, and the one word that decides how it ends.
 *
 * <pre>
 *    7       4     3          2           1           0
 *   ┌─────────┬─────────┬───────────┬───────────┬───────────┐
 *   │ outcome │ COUNTED │ INTERRUPT │ ON_CALLER │ ON_WORKER │
 *   └─────────┴─────────┴───────────┴───────────┴───────────┘
 *
 *   waiting (0) ──▶ started ──▶ started, with an outcome
 *        └────────────────────▶ an outcome alone
 * </pre>
 *
 * <p>One CAS sets the outcome. If the task had not started, the winner owes its removal from the backlog, its count and
 * its future. If it had, the thread that runs it counts it on return, whoever won; a winner from outside owes the
 * future, and holds INTERRUPT while it interrupts, which keeps the worker from moving on.
 *
 * <p>The future's result follows from this object alone, so a loser may settle the future too instead of waiting. A task
 * that is not {@link #contested} has no loser, and a worker that runs it leaves the word at zero.
 */
final class Task extends Resident implements Runnable {
    private static final int WAITING = 0;
    private static final int ON_WORKER = 1;
    private static final int ON_CALLER = 2;
    private static final int INTERRUPT = 4;
    private static final int COUNTED = 8;
    private static final int OUTCOME_SHIFT = 4;

    private static final Outcome[] OUTCOMES = Outcome.values();
    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", int.class);

    final BuiltPool pool;
    final TaskOptions options;

    /** The name's number in the statistics. */
    final int name;

    /** Taken once, by the submitter. */
    final int keyHash;

    final long submittedAt;
    final long submitterId;
    final @Nullable Deadlines deadlines;

    /** What hooks and handlers see: the user's {@code Runnable}, or our future. */
    final Runnable given;

    /** The user's {@code Runnable} or {@code Callable}. */
    final Object work;

    /** Null for a task from {@code execute}. */
    final @Nullable TaskFuture<?> future;

    /**
     * Whether anything but its own return can decide how it ends once a worker has it: a future, a timeout, a decorator
     * or the owner of the queue. If not, the worker runs it as it does a bare entry.
     */
    final boolean contested;

    /** Set before the task is admitted. */
    @Nullable
    Runnable decorated;

    /** Its place in a {@link PriorityBacklog} or a {@link KeyOrder}. The queue's lock guards it. */
    @Nullable
    Object node;

    private volatile int state;

    /** Published by the CAS that sets ON_WORKER. */
    private @Nullable Worker worker;

    /** Written by the thread that runs the task, and published by the CAS that sets the outcome. */
    @Nullable
    Object result;

    @Nullable
    Throwable failure;

    private boolean workReturned;

    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    Task(
            BuiltPool pool,
            TaskOptions options,
            int name,
            long submittedAt,
            @Nullable Deadlines deadlines,
            Object work,
            @Nullable TaskFuture<?> future) {
        super(options.key != null);
        this.pool = pool;
        this.options = options;
        this.name = name;
        this.keyHash = Objects.hashCode(options.key);
        this.submittedAt = submittedAt;
        this.submitterId = Thread.currentThread().getId();
        this.deadlines = deadlines;
        this.work = work;
        this.future = future;
        this.given = future != null ? future : (Runnable) work;
        this.contested = future != null || deadlines != null || pool.intake.exposesTasks || work instanceof Future;
    }

    /** What the user knows a backlog's entry as. */
    static Runnable given(Runnable entry) {
        return entry instanceof Task task ? task.given : entry;
    }

    /** The entry as a task if it has a key, and otherwise null. */
    static @Nullable Task keyed(@Nullable Runnable entry) {
        return entry instanceof Task task && task.hasKey() ? task : null;
    }

    /** Whether the entry is someone else's future. The pool cannot end that, and so never drops it. */
    static boolean isForeignFuture(Runnable entry) {
        return entry instanceof Task task
                ? task.future == null && task.work instanceof Future
                : entry instanceof Future;
    }

    boolean hasKey() {
        return pinned;
    }

    boolean isWaiting() {
        return state == WAITING;
    }

    boolean hasStarted() {
        return (state & (ON_WORKER | ON_CALLER)) != 0;
    }

    @Nullable
    Outcome outcome() {
        int code = state >>> OUTCOME_SHIFT;
        return code == 0 ? null : OUTCOMES[code - 1];
    }

    /** Whether the pool has given the task away unstarted, future and all. */
    boolean isHandedBack() {
        Outcome outcome = outcome();
        return outcome == Outcome.REJECTED || outcome == Outcome.ABANDONED;
    }

    @Nullable
    Thread runner() {
        return (state & ON_WORKER) == 0 ? null : Objects.requireNonNull(worker).thread();
    }

    /** Whether a timeout will end the future, whatever the pool's workers do. */
    boolean endsByItself() {
        boolean limited = deadlines != null && (hasStarted() ? deadlines.runNanos : deadlines.queueNanos) != 0;
        return limited || (future != null && future.hasTimeout);
    }

    String nameText() {
        return options.name != null ? options.name : pool.ledger.statistics.text(name);
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bits(Outcome outcome) {
        return (outcome.ordinal() + 1) << OUTCOME_SHIFT;
    }

    // ---- Ending a task from outside.

    /** Ends a task that has not started. The winner owes a call of {@link #announce}. */
    boolean tryEndWaiting(Outcome outcome) {
        if (!STATE.compareAndSet(this, WAITING, bits(outcome))) {
            return false;
        }
        leaveWaiting();
        return true;
    }

    private void leaveWaiting() {
        if (deadlines != null) {
            deadlines.stopWatchingQueue();
        }
    }

    /** Counts a task that ended unstarted, and ends its future unless it is handed back. Runs users' code. */
    void announce() {
        pool.ledger.count(null, name, given, Objects.requireNonNull(outcome()));
        settle();
    }

    private void settle() {
        if (future != null) {
            future.settle(this);
        } else {
            Endings.warnIfDropped(this);
        }
    }

    /** Cancels the task in whatever state, and leaves the future to the caller, who holds off termination meanwhile. */
    boolean tryCancel(boolean interrupt) {
        if (!tryEndWaiting(Outcome.CANCELLED)) {
            return tryEndRunning(Outcome.CANCELLED, interrupt);
        }
        pool.withdraw(this);
        pool.ledger.count(null, name, given, Outcome.CANCELLED);
        return true;
    }

    void expireWaiting() {
        expire(() -> tryEndWaiting(Outcome.EXPIRED), () -> {
            pool.withdraw(this);
            announce();
        });
    }

    void expireRunning() {
        expire(() -> tryEndRunning(Outcome.EXPIRED, true), this::settle);
    }

    /** The timer's thread only decides. What the winner owes runs users' code, so it is handed off. */
    private void expire(BooleanSupplier attempt, Runnable owed) {
        Termination termination = pool.engine.termination;
        termination.hold();
        boolean won = attempt.getAsBoolean();
        Timers.handOff(() -> {
            try {
                if (won) {
                    owed.run();
                }
            } finally {
                termination.release();
            }
        });
    }

    /** A caller's thread is not ours, and is never interrupted. */
    private boolean tryEndRunning(Outcome outcome, boolean interrupt) {
        int running = state;
        if (running != ON_WORKER && running != ON_CALLER) {
            return false;
        }
        int ended = running | bits(outcome);
        if (!interrupt || running == ON_CALLER) {
            return STATE.compareAndSet(this, running, ended);
        }
        if (!STATE.compareAndSet(this, running, ended | INTERRUPT)) {
            return false;
        }
        try {
            Objects.requireNonNull(worker).thread().interrupt();
        } finally {
            state = ended;
        }
        return true;
    }

    // ---- Running it.

    /** The winner owes a call of {@link #perform} or {@link #conclude}. */
    boolean tryStart(Worker starter) {
        forgetSlot();
        if (deadlines != null && deadlines.waitedTooLong(this)) {
            expireWaiting();
        }
        worker = starter;
        if (!STATE.compareAndSet(this, WAITING, ON_WORKER)) {
            return false;
        }
        leaveWaiting();
        return true;
    }

    /** Runs a task that admission has refused on the submitter's thread. */
    void runUnqueued() {
        if (STATE.compareAndSet(this, WAITING, ON_CALLER)) {
            perform();
        }
    }

    /** Runs a queued task on the thread of whoever has got hold of it, unless it must await its turn. */
    @Override
    public void run() {
        if (!hasKey() && STATE.compareAndSet(this, WAITING, ON_CALLER)) {
            leaveWaiting();
            pool.withdraw(this);
            pool.engine.termination.tryTerminate();
            perform();
        }
    }

    /** Runs the task inside its decoration. On return, in any way, it is counted and its future has been seen to. */
    void perform() {
        try {
            if (deadlines != null && state == ON_WORKER) {
                deadlines.watchRun(this);
            }
            if (decorated != null) {
                decorated.run();
            } else {
                runWork();
            }
        } catch (Throwable thrown) {
            conclude(thrown);
            throw thrown;
        }
        conclude(null);
    }

    /** What a decorator wraps. A future ends in here, so that its callbacks run inside the decoration too. */
    void runWork() {
        if (outcome() != null) {
            return;
        }
        if (future == null) {
            runPlain((Runnable) work);
            return;
        }
        try {
            result = future.call(work);
        } catch (Throwable thrown) {
            failure = thrown;
        }
        finish();
    }

    /** A decorator may retry a plain task, so the last run decides. */
    private void runPlain(Runnable plain) {
        failure = null;
        try {
            plain.run();
        } catch (ReportedFailure reported) {
            failure = reported;
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            workReturned = true;
        }
    }

    /** Gives a started task its outcome, if its work has not: a hook or a decorator may have thrown, or skipped it. */
    void conclude(@Nullable Throwable thrown) {
        if (outcome() == null) {
            if (thrown != null) {
                failure = thrown;
            } else if (!workReturned) {
                failure = Endings.skipped(this);
            }
        }
        finish();
        if (future == null && !workReturned && work instanceof Future<?> neverRun) {
            neverRun.cancel(false);
        }
    }

    /** May be called twice, even from two threads if a decorator moves the work; COUNTED lets one of them count. */
    private void finish() {
        int running = state & (ON_WORKER | ON_CALLER);
        Outcome own = running == ON_CALLER
                ? Outcome.CALLER_RAN
                : failure != null ? Outcome.FAILED : Endings.ofReturned(given);
        if (state != running || !STATE.compareAndSet(this, running, running | COUNTED | bits(own))) {
            while ((state & INTERRUPT) != 0) {
                Spin.giveWay();
            }
            if ((state & COUNTED) != 0 || ((int) STATE.getAndBitwiseOr(this, COUNTED) & COUNTED) != 0) {
                return;
            }
        }
        if (deadlines != null) {
            deadlines.stopWatchingRun();
        }
        Outcome outcome = Objects.requireNonNull(outcome());
        pool.ledger.count(runner() == Thread.currentThread() ? worker : null, name, given, outcome);
        if (future != null && outcome != Outcome.CANCELLED) {
            future.settle(this);
        }
    }
}
