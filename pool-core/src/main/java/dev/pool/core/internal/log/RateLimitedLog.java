package dev.pool.core.internal.log;

import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.HandOffAlarm;
import java.lang.System.Logger;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kind of warning of one pool. The first is logged in full, and the rest as a count every ten seconds. */
public final class RateLimitedLog {
    private static final Logger LOG = System.getLogger("dev.pool.core.PoolExecutor");
    private static final int QUIET_SECONDS = 10;

    private final String subject;
    private final String events;
    private final Alarm endOfQuiet;

    /** 0 outside a quiet period. Inside one, 1 more than the number held back. */
    private final AtomicLong raised = new AtomicLong();

    /** The summary reads "{@code subject} had 12 more {@code events}", and is logged on {@code background}. */
    RateLimitedLog(String subject, String events, Executor background) {
        this.subject = subject;
        this.events = events;
        this.endOfQuiet = new HandOffAlarm(background, this::endQuietPeriod);
    }

    /** Never throws. */
    public void warn(Supplier<String> message, @Nullable Throwable cause) {
        if (raised.getAndIncrement() == 0) {
            beginQuietPeriod();
            log(message, cause);
        }
    }

    static void log(Supplier<String> message, @Nullable Throwable cause) {
        if (!tryLog(message, cause) && cause != null) {
            tryLog(message, null);
        }
    }

    private void beginQuietPeriod() {
        endOfQuiet.set(System.nanoTime() + QUIET_SECONDS * 1_000_000_000L);
    }

    private void endQuietPeriod() {
        if (!raised.compareAndSet(1, 0)) {
            beginQuietPeriod();
            summarize();
        }
    }

    /** Logs how many were held back, if any. */
    void summarize() {
        long heldBack = raised.getAndUpdate(count -> Math.min(count, 1)) - 1;
        if (heldBack > 0) {
            tryLog(
                    () -> subject + " had " + heldBack + " more " + events + " in the last " + QUIET_SECONDS + " s.",
                    null);
        }
    }

    /** Logging calls into the exception and the application's appenders, and must not fail the pool if they do. */
    private static boolean tryLog(Supplier<String> message, @Nullable Throwable cause) {
        try {
            LOG.log(Logger.Level.WARNING, message.get(), cause);
            return true;
        } catch (Throwable unloggable) {
            return false;
        }
    }
}
