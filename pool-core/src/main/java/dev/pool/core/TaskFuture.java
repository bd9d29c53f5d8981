package dev.pool.core;

import dev.pool.core.internal.support.Handles;
import dev.pool.core.stats.Outcome;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a built pool's task. The JDK class holds the result and the waiters; this one ties it to the {@link
 * Task}, so that ending either ends the other.
 *
 * <p>A future that was handed back, to a rejection handler or by {@code shutdownNow}, belongs to whoever holds it. They
 * may run it, cancel it or give it to a pool again; a CAS on {@link #task} lets one of those happen.
 */
final class TaskFuture<V extends @Nullable Object> extends CompletableFuture<V> implements RunnableFuture<V> {
    private static final VarHandle TASK = Handles.field(MethodHandles.lookup(), "task", Task.class);

    /** Stands in for the result of a {@code Runnable} submitted without one. */
    private static final Object NO_RESULT = new Object();

    /** Null if the work is a {@code Callable}; otherwise what the {@code Runnable} yields. */
    private final @Nullable Object fixedResult;

    /** Whether it fails and cancels as a {@code CompletableFuture} does, and not as a {@code FutureTask}. */
    private final boolean staged;

    /** Null once the future is done, so that it keeps nothing of the task alive. */
    private volatile @Nullable Task task;

    private volatile boolean read;

    /** Whether its holder has asked for it to be completed after a timeout. */
    volatile boolean hasTimeout;

    private TaskFuture(@Nullable Object fixedResult, boolean staged) {
        this.fixedResult = fixedResult;
        this.staged = staged;
    }

    static <V extends @Nullable Object> TaskFuture<V> ofCallable(boolean staged) {
        return new TaskFuture<>(null, staged);
    }

    static <V extends @Nullable Object> TaskFuture<V> ofRunnable(@Nullable V result, boolean staged) {
        return new TaskFuture<>(result == null ? NO_RESULT : result, staged);
    }

    /** Admission publishes the link, before anyone else has the future. */
    void bind(Task first) {
        TASK.set(this, first);
    }

    @Nullable
    Task handedBack() {
        Task last = task;
        return last != null && last.isHandedBack() ? last : null;
    }

    boolean tryRebind(Task handedBack, @Nullable Task next) {
        return TASK.compareAndSet(this, handedBack, next);
    }

    @Nullable
    Object call(Object work) throws Exception {
        if (fixedResult == null) {
            return ((Callable<?>) work).call();
        }
        ((Runnable) work).run();
        return fixedResult == NO_RESULT ? null : fixedResult;
    }

    // ---- From the task to the future.

    /** Ends the future as its task has ended. Any thread may call this, and more than once. */
    @SuppressWarnings("unchecked")
    void settle(Task ended) {
        Outcome outcome = Objects.requireNonNull(ended.outcome());
        switch (outcome) {
            case REJECTED, ABANDONED -> {
                return;
            }
            case CANCELLED -> super.completeExceptionally(Endings.cancelled());
            case DISCARDED, EXPIRED -> {
                Exception reason = Endings.dropped(ended);
                fail(ended, reason, reason);
            }
            case SUCCEEDED, FAILED, CALLER_RAN -> {
                Throwable failure = ended.failure;
                if (failure == null || outcome == Outcome.SUCCEEDED) {
                    super.complete((V) ended.result);
                } else {
                    fail(ended, failure, wrapped(failure));
                }
            }
        }
        TASK.setRelease(this, (Task) null);
    }

    private void fail(Task ended, Throwable failure, Throwable stored) {
        if (getNumberOfDependents() > 0 || failure instanceof ReportedFailure) {
            read = true;
        }
        if (super.completeExceptionally(stored) && !read) {
            ended.pool.ledger.unread.watch(this, Endings.unread(ended, failure));
        }
    }

    /** The wrapper keeps a task that throws {@code CancellationException} from passing for a cancelled one. */
    private Throwable wrapped(Throwable failure) {
        if (staged && failure instanceof CompletionException) {
            return failure;
        }
        try {
            return new CompletionException(failure);
        } catch (RuntimeException | VirtualMachineError unprintable) {
            return failure;
        }
    }

    // ---- From the future to the task.

    @Override
    public boolean cancel(boolean interrupt) {
        return preempt(interrupt, () -> super.completeExceptionally(Endings.cancelled())) || (staged && isCancelled());
    }

    /** As by {@code completeOnTimeout}. The task's result is no longer wanted, so it is cancelled. */
    @Override
    public boolean complete(V value) {
        return preempt(false, () -> super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        return preempt(false, () -> super.completeExceptionally(failure));
    }

    /**
     * Cancels the task and tries {@code completion}, unless the task has another outcome. Either way the future is then
     * done. Several who cancel at once all try theirs, and the JDK class picks the winner.
     */
    private boolean preempt(boolean interrupt, BooleanSupplier completion) {
        Task current = task;
        if (current == null) {
            return completion.getAsBoolean();
        }
        Termination termination = current.pool.engine.termination;
        termination.hold();
        try {
            if (!current.tryCancel(interrupt) && !current.isHandedBack() && current.outcome() != Outcome.CANCELLED) {
                settle(current);
                return false;
            }
            return tryRebind(current, null) ? completion.getAsBoolean() : preempt(interrupt, completion);
        } finally {
            termination.release();
        }
    }

    @Override
    public CompletableFuture<V> orTimeout(long timeout, TimeUnit unit) {
        hasTimeout = true;
        return super.orTimeout(timeout, unit);
    }

    @Override
    public CompletableFuture<V> completeOnTimeout(V value, long timeout, TimeUnit unit) {
        hasTimeout = true;
        return super.completeOnTimeout(value, timeout, unit);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void run() {
        Task current = task;
        if (current == null) {
            return;
        }
        current.run();
        if (current.isHandedBack() && tryRebind(current, null)) {
            try {
                super.complete((V) call(current.work));
            } catch (Throwable failure) {
                super.completeExceptionally(wrapped(failure));
            }
        }
    }

    // ---- Reading the result.

    @Override
    public V get() throws InterruptedException, ExecutionException {
        Desk desk = beginWait(Waiters.FOREVER, true);
        try {
            return super.get();
        } finally {
            endWait(desk);
        }
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Desk desk = beginWait(unit.toNanos(timeout), true);
        try {
            return super.get(timeout, unit);
        } finally {
            endWait(desk);
        }
    }

    @Override
    public V join() {
        Desk desk = beginWait(Waiters.FOREVER, false);
        try {
            return super.join();
        } finally {
            endWait(desk);
        }
    }

    @Override
    public V getNow(V ifAbsent) {
        try {
            return super.getNow(ifAbsent);
        } finally {
            endWait(null);
        }
    }

    /** Spins briefly. If this thread must then sleep and is a worker, shows diagnosis what it waits for. */
    private @Nullable Desk beginWait(long nanos, boolean interruptible) {
        Task current = isDone() || nanos <= 0 ? null : task;
        if (current == null || spinsUntilDone(current.pool.resultSpin, nanos)) {
            return null;
        }
        Worker worker = Worker.current();
        if (worker == null) {
            return null;
        }
        Task own = worker.desk.task;
        boolean runTimeoutEndsIt = interruptible && own != null && own.deadlines != null && own.deadlines.runNanos != 0;
        worker.desk.awaiting = new Desk.Wait(current, nanos != Waiters.FOREVER || runTimeoutEndsIt);
        return worker.desk;
    }

    private boolean spinsUntilDone(Spin spin, long nanos) {
        return spin.isWorthTrying() && spin.until(this::isDone, nanos, 0);
    }

    private void endWait(@Nullable Desk desk) {
        if (desk != null) {
            desk.awaiting = null;
        }
        if (isCompletedExceptionally()) {
            read = true;
        }
    }

    /** Every dependent stage is made here, and takes over the failure. */
    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        read = true;
        return new CompletableFuture<>();
    }

    boolean wasRead() {
        return read;
    }

    /** For a waiter that has not looked at the result, and passes the future on. */
    void markUnread() {
        read = false;
    }
}
