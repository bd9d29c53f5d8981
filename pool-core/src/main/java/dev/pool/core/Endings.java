package dev.pool.core;

import dev.pool.core.Admission.Verdict;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Puts into words and exceptions how a task ended, when that was not by its own doing. */
final class Endings {
    /** Has no stack trace, which would cost more than all the rest of a cancellation and outlive it in the future. */
    private static final class Cancelled extends CancellationException {
        private static final long serialVersionUID = 1L;

        Cancelled() {
            super("The task was cancelled");
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    /** Nor has this, whose trace would show only one of our own threads. */
    private static final class Expired extends TimeoutException {
        private static final long serialVersionUID = 1L;

        Expired(String message) {
            super(message);
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    private Endings() {}

    static CancellationException cancelled() {
        return new Cancelled();
    }

    /** Why a task was discarded or has expired. */
    static Exception dropped(Task task) {
        return task.outcome() == Outcome.EXPIRED
                ? new Expired(task.pool.timeouts().explain(task))
                : new RejectedExecutionException(discarded(task.pool, task));
    }

    /** {@code detail} continues the sentence that says that the pool is full. */
    static String rejected(BuiltPool pool, Runnable entry, Verdict verdict, String detail) {
        String reason = switch (verdict) {
            case CLOSED -> "it has been shut down.";
            case NO_THREAD -> "it could not start a thread. See the cause.";
            case FULL, ADMITTED -> full(pool, detail);
        };
        return pool.ledger.alerts.subject + " rejected " + describe(entry) + ": " + reason;
    }

    static String discarded(BuiltPool pool, Runnable entry) {
        return pool.ledger.alerts.subject + " dropped " + describe(entry) + " under its rejection-policy "
                + SettingText.of(pool.engine.settings().rejectionPolicy()) + ": " + full(pool, "");
    }

    /** Tasks behind a busy key can fill the queue while threads are free, and more of those would not help. */
    private static String full(BuiltPool pool, String detail) {
        PoolSettings settings = pool.engine.settings();
        int max = settings.maxSize();
        String queueFull = "the queue is full (" + settings.queueCapacity() + ")";
        String raise = detail + ". Raise " + pool.keyPrefix;
        if (pool.rejection.hasKeys() && pool.engine.workers.active() < max) {
            return queueFull + raise + "queue-capacity.";
        }
        return (max == 1 ? "its one thread is busy and " : "all " + max + " threads are busy and ")
                + switch (settings.queueType()) {
                    case SYNCHRONOUS -> "it has no queue" + raise + "max-size, or give it a queue-capacity.";
                    case CUSTOM -> "the queue is full" + raise + "max-size.";
                    default -> queueFull + raise + "max-size or queue-capacity.";
                };
    }

    /** A task with no future has only the log to say that it was lost. */
    static void warnIfDropped(Task task) {
        if (task.outcome() == Outcome.DISCARDED || task.outcome() == Outcome.EXPIRED) {
            task.pool.ledger.alerts.dropped.raise(
                    () -> String.valueOf(dropped(task).getMessage()), null);
        }
    }

    static Exception skipped(Task task) {
        String message = task.pool.ledger.alerts.subject + " could not run " + describe(task)
                + ": its decorator returned without running it. A decorator must run its task before it returns.";
        if (task.future == null) {
            task.pool.ledger.alerts.failed.raise(() -> message, null);
        }
        return new IllegalStateException(message);
    }

    /** The report of a failed future that nobody reads. It holds the failure, and not the task. */
    static Runnable unread(Task task, Throwable failure) {
        Alerts alerts = task.pool.ledger.alerts;
        if (task.failure != failure) {
            return () -> alerts.dropped.raise(() -> String.valueOf(failure.getMessage()), null);
        }
        String name = task.options.name;
        return () -> alerts.failed.raise(
                () -> alerts.subject + " ran " + describe(name) + " that failed, and nobody has read its future.",
                failure);
    }

    static String describe(Runnable entry) {
        return describe(entry instanceof Task task ? task.options.name : null);
    }

    private static String describe(@Nullable String name) {
        return name == null ? "a task" : "a task " + SettingText.quote(name);
    }

    /** The outcome of a task that returned normally, as someone else's {@code FutureTask} does whatever happened. */
    static Outcome ofReturned(Runnable given) {
        return given instanceof FutureTask<?> future && future.isDone() ? of(future) : Outcome.SUCCEEDED;
    }

    private static Outcome of(Future<?> done) {
        try {
            done.get();
            return Outcome.SUCCEEDED;
        } catch (CancellationException e) {
            return Outcome.CANCELLED;
        } catch (ExecutionException | RuntimeException e) {
            return Outcome.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Outcome.SUCCEEDED;
        }
    }
}
