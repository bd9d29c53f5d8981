package dev.pool.core.internal.schedule;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.task.TaskFuture;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.stats.Outcome;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A job that runs again and again, each time as a task of its own.
 *
 * <p>Runs never overlap, and each sees the writes of the last: the alarm is set again only when the run's task has an
 * outcome <em>and</em> its thread has left the work and the decorator, and all of that passes through the stripe's lock.
 * The two differ for a run that has passed its timeout and goes on.
 */
final class PeriodicJob extends Job<@Nullable Void> {
    /** The period of a fixed rate, or 0. */
    private final long rate;

    /** The delay after each run, unless there is a rate or a recurrence. */
    private final long delay;

    private final @Nullable Recurrence recurrence;
    private final JobRecord record;

    /** Null while the job is pending. */
    private volatile @Nullable Run run;

    /** When the alarm was last set. A run that is due before then has not waited for a thread. */
    private long armedAt;

    record Timing(long rate, long delay, @Nullable Recurrence recurrence) {}

    PeriodicJob(
            JobStripe stripe, TaskOptions options, int name, Runnable work, long due, Timing timing, JobRecord record) {
        super(stripe, options, name, work, due);
        this.rate = timing.rate;
        this.delay = timing.delay;
        this.recurrence = timing.recurrence;
        this.record = record;
        this.armedAt = due;
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }

    @Override
    long dueTime() {
        stripe.lock();
        try {
            return due;
        } finally {
            stripe.unlock();
        }
    }

    /** Whether the work itself has been entered, and its run is not over. May be stale. */
    boolean isRunning() {
        Run current = run;
        return current != null && current.started;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    Task newFiring() {
        Run next = new Run();
        next.future.whenComplete(next);
        next.task = firings().newTask(options, name, next, next.future, null, next, due - armedAt > 0 ? due : armedAt);
        return next.task;
    }

    @Override
    void fired(Task task) {
        run = (Run) Firings.workOf(task);
    }

    @Override
    TaskFuture<?> firing() {
        return Objects.requireNonNull(run).future;
    }

    @Override
    boolean cancelFired(boolean interrupt) {
        if (stripe.tryEndFired(this, CANCELLED)) {
            Run current = run;
            if (current != null) {
                current.future.cancel(interrupt);
            }
            wakeWaiters();
            return true;
        }
        // Its run may have ended meanwhile.
        return state() == RELEASED ? future().cancel(false) : state() != CANCELLED && cancel(interrupt);
    }

    JobRecord record() {
        return record;
    }

    /** One firing: the task's work, its wrapper, and the callback of its future. */
    final class Run implements Callable<@Nullable Object>, Runnable, BiConsumer<@Nullable Object, @Nullable Throwable> {
        private final TaskFuture<@Nullable Object> future = TaskFuture.ofCallable(false);

        @SuppressWarnings("NullAway.Init")
        private Task task;

        private volatile boolean started;
        private long startedAt;
        private boolean inside;
        private boolean ended;
        private @Nullable Throwable failure;

        PeriodicJob job() {
            return PeriodicJob.this;
        }

        @Override
        public void run() {
            Runnable body;
            stripe.lock();
            try {
                if (ended) {
                    return;
                }
                inside = true;
                body = wrapper;
            } finally {
                stripe.unlock();
            }
            try {
                if (body != null) {
                    body.run();
                } else {
                    firings().runWork(future);
                }
            } finally {
                settle(false);
            }
        }

        @Override
        public @Nullable Object call() {
            if (work instanceof Runnable body) {
                startedAt = System.nanoTime();
                record.started(startedAt - due, skipMissed(startedAt));
                started = true;
                body.run();
            }
            return null;
        }

        @Override
        public void accept(@Nullable Object result, @Nullable Throwable thrown) {
            failure = thrown;
            settle(true);
        }

        /** Notes that the task has its outcome, or that its thread has left. The later of the two goes on. */
        private void settle(boolean outcomeKnown) {
            stripe.lock();
            try {
                ended |= outcomeKnown;
                inside &= outcomeKnown;
                if (inside || !ended) {
                    return;
                }
            } finally {
                stripe.unlock();
            }
            after(this);
        }
    }

    /** A run at a fixed rate stands for every turn up to its start. Returns how many those were, besides its own. */
    private long skipMissed(long now) {
        long missed = rate == 0 ? 0 : (now - due) / rate;
        if (missed > 0) {
            stripe.lock();
            try {
                due += missed * rate;
            } finally {
                stripe.unlock();
            }
        }
        return missed;
    }

    private void after(Run last) {
        long now = System.nanoTime();
        Outcome outcome = Firings.outcomeOf(last.task);
        record.ended(outcome, last.started ? now - last.startedAt : 0, last.started ? 0 : skipMissed(now));
        Throwable failure = last.failure;
        if (last.future.isCancelled()) {
            end(CANCELLED, null);
        } else if (failure == null) {
            repeat(now);
        } else if (outcome == Outcome.EXPIRED) {
            repeat(now);
            firings().logExpired(failure);
        } else {
            end(RELEASED, failure);
        }
    }

    private void repeat(long now) {
        long next = rate != 0 ? Alarm.dueIn(due, rate) : Alarm.dueIn(now, delay);
        if (recurrence != null && state() == FIRED) {
            try {
                long nanos = nextDelayOf(recurrence);
                if (nanos == Recurrence.NEVER) {
                    end(RELEASED, null);
                    return;
                }
                next = Alarm.dueIn(System.nanoTime(), nanos);
            } catch (Throwable failure) {
                end(RELEASED, failure);
                return;
            }
        }
        run = null;
        armedAt = now;
        if (!stripe.tryRepeat(this, next)) {
            end(CANCELLED, null);
        }
    }

    @SuppressWarnings("NullAway") // It cannot see the bound of an inherited method's type.
    private void succeed() {
        future().complete(null);
    }

    private static long nextDelayOf(Recurrence recurrence) {
        while (true) {
            try {
                return recurrence.nextDelay();
            } catch (OutOfMemoryError e) {
                Heap.pause();
            }
        }
    }

    /** The log comes before the future, so whoever sees the failure can find it there. */
    private void end(int state, @Nullable Throwable failure) {
        run = null;
        if (!stripe.tryEndFired(this, state)) {
            return;
        }
        if (failure != null) {
            firings().logEnded(options, failure);
        }
        while (true) {
            try {
                if (state == CANCELLED) {
                    wakeWaiters();
                } else if (failure == null) {
                    succeed();
                } else {
                    future().completeExceptionally(failure);
                }
                return;
            } catch (OutOfMemoryError e) {
                Heap.pause();
            }
        }
    }
}
