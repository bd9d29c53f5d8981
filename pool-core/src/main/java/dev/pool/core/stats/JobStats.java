package dev.pool.core.stats;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a scheduler's periodic job is doing. Jobs of one name share a row. Those without a name share {@link
 * TaskStats#UNNAMED}, which tells only of past runs.
 *
 * @param name the job's name
 * @param running whether it is running now
 * @param lastRun when it last started, if it has
 * @param lastOutcome how its last run ended, if one has
 * @param lastRunNanos how long that run took
 * @param latenessNanos how long after its time it last started
 * @param nextRun when it is due, unless it is running or has ended
 * @param overdueNanos how long it has been due without starting, or 0
 * @param missed how many turns of a fixed rate have passed with no run of their own
 * @param failuresInARow how many runs have failed or expired since the last that succeeded
 */
public record JobStats(
        String name,
        boolean running,
        @Nullable Instant lastRun,
        @Nullable Outcome lastOutcome,
        long lastRunNanos,
        long latenessNanos,
        @Nullable Instant nextRun,
        long overdueNanos,
        long missed,
        long failuresInARow) {}
