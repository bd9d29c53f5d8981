package dev.pool.core.internal.task;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.order.Entry;
import dev.pool.core.internal.queue.Spin;
import dev.pool.core.stats.Outcome;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a built pool knows of one task, and the one word that decides how it ends. It makes the transitions, and
 * leaves what follows from each to the caller.
 *
 * <pre>
 *    8       5      4             3             2           1           0
 *   ┌─────────┬──────────┬──────────────┬─────────────┬───────────┬───────────┐
 *   │ outcome │ FINISHED │ INTERRUPTING │ INTERRUPTED │ ON_CALLER │ ON_WORKER │
 *   └─────────┴──────────┴──────────────┴─────────────┴───────────┴───────────┘
 *
 *   waiting (0) ──▶ started ──▶ started, with an outcome ──▶ finished
 *        └────────────────────▶ an outcome alone
 * </pre>
 *
 * <p>One CAS sets the outcome. If the task had not started, the winner owes its removal from the backlog, its count and
 * its future. If it had, the thread that runs it counts it on finishing, whoever won; a winner from outside owes the
 * future. A worker cannot finish while INTERRUPTING is set, so no interrupt reaches its next task.
 *
 * <p>The future's result follows from this object alone, so a loser may complete the future too instead of waiting. Once a
 * worker has a task that is not {@link #contested}, only that worker can end it, and it leaves the word at zero.
 */
public final class Task extends Entry {
    /** What whoever holds a task or its future may ask of its pool. */
    interface Owner {
        String poolName();

        /** The name that has this number in the pool's statistics. */
        String nameText(int name);

        boolean employs(Worker worker);

        /** Shared by all who wait for the pool's futures. */
        Spin resultSpin();

        boolean interruptsOnCancel();

        /** Cancels the task and tries {@code completion}, unless it has another outcome. Either way its future ends. */
        boolean cancel(Task task, boolean interrupt, BooleanSupplier completion);

        /** Runs a task that is still queued on this thread. */
        void runQueued(Task task);
    }

    private static final int WAITING = 0;
    private static final int ON_WORKER = 1;
    private static final int ON_CALLER = 2;
    private static final int INTERRUPTED = 4;
    private static final int INTERRUPTING = 8;
    private static final int FINISHED = 16;
    private static final int OUTCOME_SHIFT = 5;
    private static final Outcome[] OUTCOMES = Outcome.values();

    /** Not a VarHandle, whose first use at each call site allocates. */
    private static final AtomicIntegerFieldUpdater<Task> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Task.class, "state");

    final Owner owner;
    final TaskOptions options;

    /** The name's number in the statistics. */
    final int name;

    public final long submitterId;

    /** The user's {@code Runnable} or {@code Callable}. */
    final Object work;

    /** Null for a task from {@code execute}. */
    final @Nullable TaskFuture<?> future;

    // The factory sets the next five, and admission publishes them.

    @Nullable
    Deadlines deadlines;

    /** What the pool's carrier captured. */
    @Nullable
    Object context;

    /** What runs in place of the work, if a decorator or an agent has wrapped that. */
    @Nullable
    Runnable wrapper;

    /** While a pool drains, the length of the chain of tasks that led to this one, each submitting the next. */
    byte depth;

    /** Whether anything but its own return can decide how it ends once a worker has it. */
    boolean contested;

    /** Whether it is a scheduler's firing, which no policy may drop. */
    boolean scheduled;

    private volatile int state;

    /** Published by the CAS that sets ON_WORKER. */
    private @Nullable TaskWorkerState worker;

    /** Written by the thread that runs the task, and published by the CAS that sets the outcome. */
    @Nullable
    Object result;

    @Nullable
    Throwable failure;

    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    Task(Owner owner, TaskOptions options, int name, long submittedAt, Object work, @Nullable TaskFuture<?> future) {
        super(submittedAt, options.key());
        this.owner = owner;
        this.options = options;
        this.name = name;
        this.submitterId = Thread.currentThread().getId();
        this.work = work;
        this.future = future;
    }

    /** What the user knows a backlog's entry as: their own {@code Runnable}, or our future. */
    public static Runnable given(Runnable entry) {
        return entry instanceof Task task ? task.given() : entry;
    }

    Runnable given() {
        return future != null ? future : (Runnable) work;
    }

    /** Whether the entry is someone else's future. The pool cannot end that, and so never drops it. */
    static boolean isForeignFuture(Runnable entry) {
        return entry instanceof Task task
                ? task.future == null && task.work instanceof Future
                : entry instanceof Future;
    }

    /** Whether the entry's future has waiters or dependent stages, or is someone else's and so may have. */
    public static boolean mayBeAwaited(Runnable entry) {
        return entry instanceof Task task ? task.isAwaited() || isForeignFuture(task) : isForeignFuture(entry);
    }

    /** Whether its future is ours, and has waiters or dependent stages. */
    public boolean isAwaited() {
        return future != null && future.getNumberOfDependents() > 0;
    }

    @Override
    protected @Nullable Object key() {
        return options.key();
    }

    @Override
    protected int priority() {
        return options.priority();
    }

    @Override
    protected Object work() {
        return work;
    }

    public String nameText() {
        return Objects.requireNonNullElse(options.name(), owner.nameText(name));
    }

    /** For whoever has got hold of the task through a queue of their own. One with a key must await its turn. */
    @Override
    public void run() {
        owner.runQueued(this);
    }

    // ---- The state.

    boolean isWaiting() {
        return state == WAITING;
    }

    boolean hasStarted() {
        return (state & (ON_WORKER | ON_CALLER)) != 0;
    }

    boolean isFinished() {
        return (state & FINISHED) != 0;
    }

    boolean wasInterrupted() {
        return (state & INTERRUPTED) != 0;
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

    /** Null unless a worker has started it. */
    @Nullable
    TaskWorkerState worker() {
        return (state & ON_WORKER) == 0 ? null : worker;
    }

    /** Whether a timeout will end the future, whatever the pool's workers do. */
    boolean endsByItself() {
        boolean limited = deadlines != null && (hasStarted() ? deadlines.runNanos : deadlines.queueNanos) != 0;
        return limited || (future != null && future.hasTimeout());
    }

    @SuppressWarnings("EnumOrdinal")
    private static int bits(Outcome outcome) {
        return (outcome.ordinal() + 1) << OUTCOME_SHIFT;
    }

    // ---- The transitions.

    /** The winner owes a call of {@link #tryFinish}. */
    boolean tryStartOn(TaskWorkerState starter) {
        worker = starter;
        return tryLeaveWaiting(ON_WORKER);
    }

    /** The winner owes a call of {@link #tryFinish}. */
    boolean tryStartOnCaller() {
        return tryLeaveWaiting(ON_CALLER);
    }

    /** The winner owes the count and the future. */
    boolean tryEndWaiting(Outcome outcome) {
        return tryLeaveWaiting(bits(outcome));
    }

    private boolean tryLeaveWaiting(int next) {
        if (!STATE.compareAndSet(this, WAITING, next)) {
            return false;
        }
        if (deadlines != null) {
            deadlines.cancelQueueAlarm();
        }
        return true;
    }

    /** The winner owes the future. */
    boolean tryEndRunning(Outcome outcome) {
        int running = state;
        return (running == ON_WORKER || running == ON_CALLER)
                && STATE.compareAndSet(this, running, running | bits(outcome));
    }

    /**
     * Interrupts the worker of a task that has ended and still runs, once at most. It can block, since an interrupt closes
     * the channel that the thread is reading. A caller's thread is not ours, and is never interrupted.
     */
    void interruptWorker() {
        int ended = state;
        if ((ended & (ON_WORKER | INTERRUPTED | FINISHED)) == ON_WORKER
                && STATE.compareAndSet(this, ended, ended | INTERRUPTED | INTERRUPTING)) {
            try {
                Objects.requireNonNull(worker).thread().interrupt();
            } finally {
                state = ended | INTERRUPTED;
            }
        }
    }

    /**
     * Gives a started task the outcome of its run, unless it has one. The winner owes the count and the future. There is
     * a loser only if a decorator has run the work, which finishes it first.
     */
    boolean tryFinish(Outcome ofRun) {
        for (int seen = state; (seen & FINISHED) == 0; seen = state) {
            Outcome own = (seen & ON_CALLER) != 0 ? Outcome.CALLER_RAN : ofRun;
            if ((seen & INTERRUPTING) != 0) {
                Spin.yieldProcessor();
            } else if (STATE.compareAndSet(
                    this, seen, seen | FINISHED | ((seen >>> OUTCOME_SHIFT) == 0 ? bits(own) : 0))) {
                if (deadlines != null) {
                    deadlines.cancelRunAlarm();
                }
                return true;
            }
        }
        return false;
    }
}
