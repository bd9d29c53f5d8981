package dev.pool.core.stats;

import org.jspecify.annotations.Nullable;

/**
 * How long tasks waited, or ran.
 *
 * @param count tasks timed since the pool was made
 * @param totalNanos their total time; a double, since a deep queue gathers more waiting than a long can count
 * @param recent the last minute, or null if it had no task
 */
public record Timing(
        long count, double totalNanos, @Nullable Percentiles recent) {}
