package dev.pool.core.internal.task;

import dev.pool.core.internal.queue.Spin;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a built pool's task. The JDK class holds the result and the waiters; this one ties it to the {@link
 * Task}, so that ending either ends the other, and notices who reads it.
 *
 * <p>A future that was handed back, to a rejection handler or by {@code shutdownNow}, belongs to whoever holds it. They
 * may run it, cancel it or give it to a pool again; a CAS on {@link #task} lets one of those happen.
 */
public final class TaskFuture<V extends @Nullable Object> extends CompletableFuture<V> implements RunnableFuture<V> {
    private static final VarHandle TASK = Handles.field(MethodHandles.lookup(), "task", Task.class);

    /** Stands in for the result of a {@code Runnable} submitted without one. */
    private static final Object NO_RESULT = new Object();

    /** Null if the work is a {@code Callable}; otherwise what the {@code Runnable} yields. */
    private final @Nullable Object fixedResult;

    /** Whether its holder knows it as a {@code CompletableFuture}. If not, it waits and cancels as a FutureTask does. */
    final boolean completable;

    /** Null once the future is done, so that it keeps nothing of the task alive. */
    private volatile @Nullable Task task;

    /** Whether somebody has seen its failure, or is bound to. */
    private volatile boolean read;

    /** Whether its holder has asked for it to be completed after a timeout. */
    private volatile boolean hasTimeout;

    /** Opens when it is done. Made by the first fork-join thread to wait; if two make one each, both work. */
    private volatile @Nullable CountDownLatch latch;

    private TaskFuture(@Nullable Object fixedResult, boolean completable) {
        this.fixedResult = fixedResult;
        this.completable = completable;
    }

    public static <V extends @Nullable Object> TaskFuture<V> ofCallable(boolean completable) {
        return new TaskFuture<>(null, completable);
    }

    public static <V extends @Nullable Object> TaskFuture<V> ofRunnable(@Nullable V result, boolean completable) {
        return new TaskFuture<>(result == null ? NO_RESULT : result, completable);
    }

    // ---- The link to the task.

    /** Admission publishes the link, before anyone else has the future. */
    void bind(@Nullable Task first) {
        TASK.set(this, first);
    }

    @Nullable
    Task bound() {
        return task;
    }

    @Nullable
    Task handedBack() {
        Task last = task;
        return last != null && last.isHandedBack() ? last : null;
    }

    boolean tryRebind(Task current, @Nullable Task next) {
        return TASK.compareAndSet(this, current, next);
    }

    @Nullable
    Object call(Object work) throws Exception {
        if (fixedResult == null) {
            return ((Callable<?>) work).call();
        }
        ((Runnable) work).run();
        return fixedResult == NO_RESULT ? null : fixedResult;
    }

    // ---- From the task to the future. Any thread may call these, and more than once.

    @SuppressWarnings("unchecked")
    void succeed(@Nullable Object result) {
        super.complete((V) result);
        TASK.setRelease(this, (Task) null);
    }

    /** Returns whether this call has completed the future. */
    boolean fail(Throwable stored) {
        boolean first = super.completeExceptionally(stored);
        TASK.setRelease(this, (Task) null);
        return first;
    }

    // ---- From the future to the task.

    @Override
    public boolean cancel(boolean mayInterrupt) {
        Task current = task;
        boolean interrupt = mayInterrupt && (!completable || (current != null && current.owner.interruptsOnCancel()));
        return preempt(interrupt, () -> super.completeExceptionally(TaskErrors.cancelled()))
                || (completable && isCancelled());
    }

    /** Does nothing to a task that has started. */
    public void cancelIfQueued() {
        Task current = task;
        if (current != null && current.isWaiting()) {
            cancel(true);
        }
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

    /** Several who cancel at once all try their completion, and the JDK class picks the winner. */
    private boolean preempt(boolean interrupt, BooleanSupplier completion) {
        Task current = task;
        return current == null
                ? completion.getAsBoolean()
                : current.owner.cancel(
                        current,
                        interrupt,
                        () -> tryRebind(current, null) ? completion.getAsBoolean() : preempt(interrupt, completion));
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

    boolean hasTimeout() {
        return hasTimeout;
    }

    @Override
    public void run() {
        Task current = task;
        if (current == null) {
            return;
        }
        current.run();
        if (current.isHandedBack() && tryRebind(current, null)) {
            try {
                succeed(call(current.work));
            } catch (Throwable failure) {
                fail(TaskErrors.wrap(failure, completable));
            }
        }
    }

    // ---- Waiting for the result.

    @Override
    public V get() throws InterruptedException, ExecutionException {
        TaskWorkerState waiter = beginWait(Waiters.FOREVER, true);
        try {
            if (wouldDisturbForkJoin()) {
                latch().await();
            }
            return super.get();
        } finally {
            endWait(waiter);
        }
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        TaskWorkerState waiter = beginWait(unit.toNanos(timeout), true);
        try {
            if (wouldDisturbForkJoin() && !latch().await(timeout, unit)) {
                throw new TimeoutException();
            }
            return super.get(timeout, unit);
        } finally {
            endWait(waiter);
        }
    }

    @Override
    public V join() {
        markRead();
        TaskWorkerState waiter = beginWait(Waiters.FOREVER, false);
        try {
            return super.join();
        } finally {
            endWait(waiter);
        }
    }

    /**
     * The inherited wait makes a fork-join pool start a spare thread, and fails at that pool's limit. Whoever holds a
     * plain {@code Future} expects it just to block.
     */
    private boolean wouldDisturbForkJoin() {
        return !completable && !super.isDone() && Thread.currentThread() instanceof ForkJoinWorkerThread;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private CountDownLatch latch() {
        CountDownLatch known = latch;
        if (known != null) {
            return known;
        }
        CountDownLatch made = new CountDownLatch(1);
        whenComplete((result, failure) -> made.countDown());
        latch = made;
        return made;
    }

    /** Spins briefly. If this thread must then sleep and is a worker, shows diagnosis what it waits for. */
    private @Nullable TaskWorkerState beginWait(long nanos, boolean interruptible) {
        Task current = isDone() || nanos <= 0 ? null : task;
        if (current == null || spinsUntilDone(current.owner.resultSpin(), nanos)) {
            return null;
        }
        TaskWorkerState waiter = TaskWorkerState.current();
        if (waiter != null) {
            waiter.beginWait(current, nanos != Waiters.FOREVER, interruptible);
        }
        return waiter;
    }

    private boolean spinsUntilDone(Spin spin, long nanos) {
        return spin.isWorthTrying() && spin.until(super::isDone, nanos, 0);
    }

    private void endWait(@Nullable TaskWorkerState waiter) {
        if (waiter != null) {
            waiter.endWait();
        }
        if (isCompletedExceptionally()) {
            read = true;
        }
    }

    // ---- Noticing readers.

    @Override
    public boolean isDone() {
        if (super.isDone()) {
            return true;
        }
        if (!completable) {
            expectReader();
        }
        return false;
    }

    /** Says that somebody will look at the result, so the task may expire in the queue. */
    public void expectReader() {
        Task current = task;
        if (current != null && current.deadlines != null) {
            current.deadlines.noteReader(current);
        }
    }

    @Override
    public V getNow(V ifAbsent) {
        if (isDone()) {
            markRead();
        }
        return super.getNow(ifAbsent);
    }

    /** Overrides the method of Java 19 and later. */
    @SuppressWarnings({"MissingOverride", "NullAway"})
    public Throwable exceptionNow() {
        try {
            getNow(null);
        } catch (CompletionException failed) {
            return Objects.requireNonNullElse(failed.getCause(), failed);
        } catch (CancellationException cancelled) {
            throw new IllegalStateException("The task was cancelled", cancelled);
        }
        throw new IllegalStateException("The task has not failed");
    }

    /** Every dependent stage is made here, and takes over the failure. */
    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        markRead();
        return new CompletableFuture<>();
    }

    /** Called on the second future of {@code thenCombine} and its like, and on the result of a {@code thenCompose}. */
    @Override
    public CompletableFuture<V> toCompletableFuture() {
        markRead();
        return this;
    }

    /** A reader that can be seen here gets the JDK's own wrapper, in place of the one that listens for readers. */
    @SuppressWarnings("NullAway")
    private void markRead() {
        if (read) {
            return;
        }
        read = true;
        expectReader();
        if (isCompletedExceptionally() && !isCancelled()) {
            try {
                super.getNow(null);
            } catch (TaskErrors.UnreadFailure unread) {
                obtrudeException(unread.plain);
            } catch (CompletionException other) {
                // Nothing listens.
            }
        }
    }

    boolean isRead() {
        return read || getNumberOfDependents() > 0;
    }

    /** For a failure that is read elsewhere, or a waiter that has not looked at the result and passes the future on. */
    public void setRead(boolean read) {
        this.read = read;
    }
}
