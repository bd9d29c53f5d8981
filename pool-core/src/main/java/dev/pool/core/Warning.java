package dev.pool.core;

import java.lang.System.Logger;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kind of warning of one pool. The first is logged in full, and the rest as a count every ten seconds. */
final class Warning {
    private static final Logger LOG = System.getLogger(PoolExecutor.class.getName());
    private static final int QUIET_SECONDS = 10;

    private final String subject;
    private final String events;

    /** 0 outside a quiet period. Inside one, 1 more than the number held back. */
    private final AtomicLong raised = new AtomicLong();

    /** The summary reads "{@code subject} had 12 more {@code events}". */
    Warning(String subject, String events) {
        this.subject = subject;
        this.events = events;
    }

    void raise(Supplier<String> message, @Nullable Throwable cause) {
        if (raised.getAndIncrement() == 0) {
            beginQuietPeriod();
            log(message.get(), cause);
        }
    }

    private void beginQuietPeriod() {
        if (!Timers.trySchedule(this::endQuietPeriod, TimeUnit.SECONDS.toNanos(QUIET_SECONDS))) {
            raised.set(0);
        }
    }

    private void endQuietPeriod() {
        if (!raised.compareAndSet(1, 0)) {
            summarize();
            beginQuietPeriod();
        }
    }

    /** Logs how many were held back, if any. */
    void summarize() {
        long heldBack = raised.getAndUpdate(count -> Math.min(count, 1)) - 1;
        if (heldBack > 0) {
            log(subject + " had " + heldBack + " more " + events + " in the last " + QUIET_SECONDS + " s.", null);
        }
    }

    /** Logging calls into the exception and the application's appenders, and must not fail the pool if they do. */
    @SuppressWarnings("EmptyCatch")
    private static void log(String message, @Nullable Throwable cause) {
        try {
            LOG.log(Logger.Level.WARNING, message, cause);
        } catch (RuntimeException | VirtualMachineError unloggable) {
        }
    }
}
