package dev.pool.core.stats;

/**
 * Durations over the last minute, in nanoseconds. The percentiles are within 7%, and the maximum is exact.
 *
 * @param p50 the median
 * @param p95 the 95th percentile
 * @param p99 the 99th percentile
 * @param max the longest
 */
public record Percentiles(long p50, long p95, long p99, long max) {}
