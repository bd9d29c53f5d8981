package dev.pool.core.internal.schedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.task.TaskFuture;
import java.util.Objects;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Something that has been scheduled, and the future that its owner holds.
 *
 * <pre>
 *              ┌──── a periodic job's run has ended ────┐
 *              ▼                                        │
 *   ─────▶ PENDING ────────────── due ───────────────▶ FIRED
 *           │   │                                     │   │    only a periodic job leaves FIRED
 *           │   └──────────────▶ RELEASED ◀───────────┘   │    it has ended, or shutdownNow has handed it back
 *           └──────────────────▶ CANCELLED ◀──────────────┘
 * </pre>
 *
 * <p>Its stripe's lock guards every transition and every field that is not final or volatile. Most timers are cancelled
 * before they fire and never waited for, so the {@link TaskFuture} that holds the result is made only when needed.
 */
abstract sealed class Job<V extends @Nullable Object> implements RunnableScheduledFuture<V>
        permits DelayedJob, PeriodicJob {
    static final int PENDING = 0;
    static final int FIRED = 1;
    static final int CANCELLED = 2;
    static final int RELEASED = 3;

    @SuppressWarnings("rawtypes")
    private static final AtomicIntegerFieldUpdater<Job> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Job.class, "state");

    final JobStripe stripe;
    final TaskOptions options;

    /** The name's number in the statistics. */
    final short name;

    /** The user's task. Null once it will not run again, so that a future that is kept keeps nothing else. */
    @Nullable
    Object work;

    /** What runs in place of the work, if a decorator or an agent has wrapped that. */
    @Nullable
    Runnable wrapper;

    /** By {@link System#nanoTime}. */
    long due;

    /** Where it is in its stripe, or null if it has left. The slot is that in a batch. */
    @Nullable
    JobNode node;

    byte slot;

    private volatile int state;
    private volatile @Nullable TaskFuture<V> future;

    Job(JobStripe stripe, TaskOptions options, int name, Object work, long due) {
        this.stripe = stripe;
        this.options = options;
        this.name = (short) name;
        this.work = work;
        this.due = due;
    }

    /** Makes the task of a firing, which may then lose to a cancellation and be thrown away. */
    abstract Task newFiring();

    /** Called under the lock, once that task has been queued. */
    abstract void fired(Task task);

    /** The future of the task that was queued last. */
    abstract TaskFuture<?> firing();

    /** Cancels a job that was not pending. */
    abstract boolean cancelFired(boolean interrupt);

    final Firings firings() {
        return stripe.firings;
    }

    final int state() {
        return state;
    }

    /** A release store. Whoever must see it at once takes the lock. */
    final void moveTo(int next) {
        STATE.lazySet(this, next);
    }

    /** Queues the job on the engine, if it is pending and due. Runs no user's code, and changes nothing if it throws. */
    final void fire() {
        long time = dueTime();
        if (state == PENDING && time - System.nanoTime() <= Firings.LEAD_NANOS) {
            Task task = newFiring();
            if (stripe.tryFire(this, time, task)) {
                firings().signal(task);
            }
        }
    }

    /** Lets the decorator, and any agents if {@code traced}, wrap the job. That is done once, for all its runs. */
    final void wrap(boolean traced) {
        if (firings().wraps()) {
            wrapper = firings().wrap(new Body(), traced);
        }
    }

    private final class Body implements Runnable {
        @Override
        public void run() {
            firings().runWork(firing());
        }

        @Override
        public String toString() {
            return String.valueOf(work);
        }
    }

    // ---- The future.

    final TaskFuture<V> future() {
        TaskFuture<V> known = future;
        if (known == null) {
            TaskFuture<V> made = TaskFuture.ofCallable(false);
            stripe.lock();
            try {
                known = Objects.requireNonNullElse(future, made);
                future = known;
            } finally {
                stripe.unlock();
            }
        }
        return known;
    }

    /** Call after the move to CANCELLED. A future that is made later than that is cancelled by its first reader. */
    final void wakeWaiters() {
        TaskFuture<V> known = future;
        if (known != null) {
            known.cancel(false);
        }
    }

    private TaskFuture<V> result() {
        TaskFuture<V> result = future();
        if (state == CANCELLED) {
            result.cancel(false);
        }
        return result;
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        if (!stripe.tryCancelPending(this)) {
            return cancelFired(mayInterruptIfRunning);
        }
        afterCancel();
        return true;
    }

    /** For whoever has cancelled it while it was pending. */
    final void afterCancel() {
        firings().tellCancelled(this);
        wakeWaiters();
    }

    @Override
    public final boolean isCancelled() {
        TaskFuture<V> known = future;
        return state == CANCELLED || (known != null && known.isCancelled());
    }

    @Override
    public final boolean isDone() {
        TaskFuture<V> known = future;
        return state == CANCELLED || (known != null && known.isDone());
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        return result().get();
    }

    @Override
    public final V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return result().get(timeout, unit);
    }

    /** Only its scheduler runs a job. As with the JDK's, running one that has been handed back cancels it. */
    @Override
    public final void run() {
        if (state == RELEASED || firings().isStopped()) {
            cancel(false);
        }
    }

    /** A one-time job's is fixed before it is published. */
    long dueTime() {
        return due;
    }

    @Override
    public final long getDelay(TimeUnit unit) {
        return unit.convert(dueTime() - System.nanoTime(), NANOSECONDS);
    }

    @Override
    public final int compareTo(Delayed other) {
        return other instanceof Job<?> job
                ? Long.signum(dueTime() - job.dueTime())
                : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }

    @Override
    public final String toString() {
        String status = isCancelled() ? "cancelled" : isDone() ? "done" : "due in " + getDelay(NANOSECONDS) + " ns";
        return "Job[" + Objects.requireNonNullElse(options.name(), String.valueOf(work)) + ", " + status + "]";
    }
}
