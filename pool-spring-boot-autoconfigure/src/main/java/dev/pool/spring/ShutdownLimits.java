package dev.pool.spring;

import dev.pool.core.settings.SettingText;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long one pool is waited for, and what happens then. Without a timeout of its own, it follows Spring's executor.
 *
 * @param timeout the pool's {@code shutdown-timeout}, or null if nobody has set it
 * @param awaitTermination Boot's {@code await-termination}, under which Spring never interrupts
 * @param period Boot's {@code await-termination-period}, or zero
 */
record ShutdownLimits(@Nullable Duration timeout, boolean awaitTermination, Duration period) {
    static final ShutdownLimits NONE = new ShutdownLimits(null, false, Duration.ZERO);

    /** What interrupted tasks get to return in, before the beans that they use are destroyed. */
    static final Duration GRACE = Duration.ofSeconds(1);

    ShutdownLimits withTimeout(@Nullable Duration timeout) {
        return new ShutdownLimits(timeout, awaitTermination, period);
    }

    ShutdownLimits withAwaitTermination(boolean awaitTermination) {
        return new ShutdownLimits(timeout, awaitTermination, period);
    }

    ShutdownLimits withPeriod(Duration period) {
        return new ShutdownLimits(timeout, awaitTermination, period.isNegative() ? Duration.ZERO : period);
    }

    boolean interrupts() {
        return timeout != null || !awaitTermination;
    }

    /** Such a period is the pool's alone in Spring, so time spent on other pools does not count against it. */
    boolean drainsForPeriod() {
        return !interrupts() && !period.isZero();
    }

    Duration drain(Duration phaseTimeout) {
        return timeout != null ? timeout : drainsForPeriod() ? period : phaseTimeout;
    }

    Duration afterInterrupt() {
        return timeout != null && period.compareTo(GRACE) < 0 ? GRACE : period;
    }

    /** Names the key that has ended the wait. */
    String advice(String keyPrefix, Duration phaseTimeout) {
        String now = " (now " + SettingText.of(drain(phaseTimeout)) + ")";
        String own = keyPrefix + "shutdown-timeout";
        if (timeout != null) {
            return "Raise " + own + now + " to wait longer.";
        }
        return drainsForPeriod()
                ? "Raise the await-termination period" + now + " to wait longer."
                : "Raise " + PhaseTimeout.KEY + now + ", or set " + own + ", to wait longer.";
    }
}
