package dev.pool.core;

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

    private TaskFuture(@Nullable Object fixedResult, boolean staged) {
        this.fixedResult = fixedResult;
        this.staged = staged;
    }

    static <V extends @Nullable Object> TaskFuture<V> ofCallable(boolean staged) {
        return new TaskFuture<>(null, staged);
    }

    static <V extends @Nullable Object> TaskFuture<V> ofRunnable(@Nullable V result) {
        return new TaskFuture<>(result == null ? NO_RESULT : result, false);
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
                if (failure == null) {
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
        if (super.completeExceptionally(stored)) {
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
        boolean won = stopTask(interrupt) && super.completeExceptionally(Endings.cancelled());
        return won || (staged && isCancelled());
    }

    /** As by {@code completeOnTimeout}. The task's result is no longer wanted, so it is cancelled. */
    @Override
    public boolean complete(V value) {
        return stopTask(false) && super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        return stopTask(false) && super.completeExceptionally(failure);
    }

    /** Returns true if the caller now owes the future its result. If false, the future is done. */
    private boolean stopTask(boolean interrupt) {
        while (true) {
            Task current = task;
            if (current == null) {
                return true;
            }
            if (!current.tryCancel(interrupt) && !current.isHandedBack()) {
                settle(current);
                return false;
            }
            if (tryRebind(current, null)) {
                return true;
            }
        }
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
        Desk desk = beginWait(Waiters.FOREVER);
        try {
            return super.get();
        } finally {
            endWait(desk);
        }
    }

    @Override
    public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Desk desk = beginWait(unit.toNanos(timeout));
        try {
            return super.get(timeout, unit);
        } finally {
            endWait(desk);
        }
    }

    @Override
    public V join() {
        Desk desk = beginWait(Waiters.FOREVER);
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
    private @Nullable Desk beginWait(long nanos) {
        Task current = isDone() || nanos <= 0 ? null : task;
        if (current == null || current.pool.resultSpin.until(this::isDone, nanos)) {
            return null;
        }
        Worker worker = Worker.current();
        if (worker == null) {
            return null;
        }
        worker.desk.awaiting = new Desk.Wait(current, nanos != Waiters.FOREVER);
        return worker.desk;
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
