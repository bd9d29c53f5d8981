package dev.pool.core.internal.task;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Puts into words and exceptions how a task ended, when it did not succeed.
 *
 * <p>{@code allOf} and {@code anyOf} take a future's exception without calling any of its methods. So an exception that
 * nobody has yet read tells its future when somebody looks at it.
 */
public final class TaskErrors {
    /** Has no stack trace, which would cost more than all the rest of a cancellation and outlive it in the future. */
    @SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"})
    private static final class Cancelled extends CancellationException {
        Cancelled() {
            super("The task was cancelled");
        }

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    /** Nor has this, whose trace would show only one of our own threads. */
    @SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"})
    private static final class Expired extends TimeoutException {
        private final transient TaskFuture<?> future;

        Expired(String message, TaskFuture<?> future) {
            super(message);
            this.future = future;
        }

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }

        @Override
        public @Nullable String getMessage() {
            return readFrom(future, super.getMessage());
        }
    }

    @SuppressWarnings("serial")
    private static final class Discarded extends RejectedExecutionException {
        private final transient TaskFuture<?> future;

        Discarded(String message, TaskFuture<?> future) {
            super(message);
            this.future = future;
        }

        @Override
        public @Nullable String getMessage() {
            return readFrom(future, super.getMessage());
        }
    }

    /** Stands in for the JDK's wrapper of a failure. */
    @SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized", "OverrideThrowableToString"})
    static final class UnreadFailure extends CompletionException {
        final Throwable plain;
        private final transient TaskFuture<?> future;

        UnreadFailure(Throwable plain, TaskFuture<?> future) {
            super(plain.getMessage(), plain.getCause());
            this.plain = plain;
            this.future = future;
        }

        @Override
        public @Nullable Throwable getCause() {
            return readFrom(future, super.getCause());
        }

        @Override
        public @Nullable String getMessage() {
            return readFrom(future, super.getMessage());
        }

        @Override
        public String toString() {
            readFrom(future, plain);
            return plain.toString();
        }
    }

    /** An expiry's message, with all that it depends on. */
    private record Wording(@Nullable String name, boolean ran, boolean own, long nanos, String message) {
        boolean fits(@Nullable String name, boolean ran, boolean own, long nanos) {
            return this.ran == ran && this.own == own && this.nanos == nanos && Objects.equals(this.name, name);
        }
    }

    private final Engine engine;
    private final String subject;
    private final String keyPrefix;

    /** Tasks expire in bursts, and wording each one's end afresh would cost more than ending it. */
    private volatile @Nullable Wording lastExpiry;

    /** Set for good by the first task with a key. */
    volatile boolean keysInUse;

    public TaskErrors(Engine engine, String subject, String keyPrefix) {
        this.engine = engine;
        this.subject = subject;
        this.keyPrefix = keyPrefix;
    }

    // ---- Exceptions.

    /** The future is null in an exception that has been serialized. */
    private static <T> @Nullable T readFrom(@Nullable TaskFuture<?> future, @Nullable T value) {
        if (future != null) {
            future.setRead(true);
        }
        return value;
    }

    static CancellationException cancelled() {
        return new Cancelled();
    }

    static Exception dropped(Outcome outcome, String message, TaskFuture<?> future) {
        return outcome == Outcome.EXPIRED ? new Expired(message, future) : new Discarded(message, future);
    }

    /** The wrapper keeps a task that throws {@code CancellationException} from passing for a cancelled one. */
    static Throwable wrap(Throwable failure, boolean completable) {
        if (completable && failure instanceof CompletionException) {
            return failure;
        }
        try {
            return new CompletionException(failure);
        } catch (Throwable fromToString) {
            return new CompletionException(failure.getClass().getName(), failure);
        }
    }

    /** A wrapper that tells the future of its readers, where that can stand in for {@code plain} unnoticed. */
    static Throwable listening(Throwable plain, TaskFuture<?> future) {
        return plain.getClass() == CompletionException.class && plain.getCause() != null
                ? new UnreadFailure(plain, future)
                : plain;
    }

    // ---- Messages.

    /** {@code reason} continues the sentence. */
    String rejected(Runnable entry, String reason) {
        return subject + " rejected " + describe(entry) + ": " + reason;
    }

    /** Why an entry was discarded or has expired. */
    String dropped(Runnable entry, Outcome outcome) {
        return outcome == Outcome.EXPIRED
                ? expired((Task) entry)
                : subject + " dropped " + describe(entry) + " under its rejection-policy "
                        + SettingText.of(engine.settings().rejectionPolicy()) + ": " + full("");
    }

    /** Says that the pool is full, and what to raise. {@code detail} continues the first of those sentences. */
    String full(String detail) {
        PoolSettings settings = engine.settings();
        int max = engine.limits().max();
        String queueFull = "the queue is full (" + settings.queueCapacity() + ")";
        String raise = detail + ". Raise " + keyPrefix;
        // Tasks behind a busy key can fill the queue while threads are free, and more of those would not help.
        if (keysInUse && engine.workers.active() < max) {
            return queueFull + raise + "queue-capacity.";
        }
        String size = engine.limits().target() != 0 && max < settings.maxSize()
                ? "core-size"
                : "max-size"; // An adaptive pool has chosen fewer.
        return (max == 1 ? "its one thread is busy and " : "all " + max + " threads are busy and ")
                + switch (settings.queueType()) {
                    case SYNCHRONOUS -> "it has no queue" + raise + size + ", or give it a queue-capacity.";
                    case CUSTOM -> "the queue is full" + raise + size + ".";
                    default -> queueFull + raise + size + " or queue-capacity.";
                };
    }

    private String expired(Task task) {
        Deadlines deadlines = Objects.requireNonNull(task.deadlines);
        boolean ran = task.hasStarted();
        boolean own = (ran ? task.options.runTimeout() : task.options.queueTimeout()) != null;
        long nanos = ran ? deadlines.runNanos : deadlines.queueNanos;
        Wording known = lastExpiry;
        if (known != null && known.fits(task.options.name(), ran, own, nanos)) {
            return known.message;
        }
        String key = ran ? "run-timeout" : "queue-timeout";
        String message = subject + (ran ? " interrupted " : " never started ") + describe(task) + ": it passed its "
                + key + " of " + SettingText.of(Duration.ofNanos(nanos)) + ". Raise "
                + (own ? "the task's " : keyPrefix) + key + " if that is too short.";
        lastExpiry = new Wording(task.options.name(), ran, own, nanos, message);
        return message;
    }

    Exception skipped(Task task) {
        return new IllegalStateException(subject + " could not run " + describe(task)
                + ": its decorator returned without running it. A decorator must run its task before it returns.");
    }

    /** {@code how} continues the sentence. */
    String failed(@Nullable String name, String how) {
        return subject + " ran " + describe(name) + " that failed" + how;
    }

    /** {@code fix} begins with a key. */
    IllegalArgumentException unfit(String what, String reason, String fix) {
        return new IllegalArgumentException(
                subject + " cannot take a task with " + what + ": " + reason + ". Set " + keyPrefix + fix + ".");
    }

    private static String describe(Runnable entry) {
        return describe(entry instanceof Task task ? task.options.name() : null);
    }

    static String describe(@Nullable String name) {
        return name == null ? "a task" : "a task " + SettingText.quote(name);
    }
}
