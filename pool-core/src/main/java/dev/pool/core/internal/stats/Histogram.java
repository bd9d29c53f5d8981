package dev.pool.core.internal.stats;

import dev.pool.core.stats.Percentiles;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Durations in eight buckets for each power of two, so a bucket's middle is within 6.25% of all in it. */
final class Histogram {
    private static final int STEP_BITS = 3;
    private static final int STEPS = 1 << STEP_BITS;
    private static final long[] EMPTY = {};

    /** As long as the longest duration needs. */
    private long[] buckets = EMPTY;

    private long max;

    /** Adds every {@code step}th duration in a range but the negative ones. None is above {@code longest}. */
    void addAll(long[] nanos, int from, int to, int step, long longest) {
        if (bucketOf(longest) >= buckets.length) {
            buckets = Arrays.copyOf(buckets, bucketOf(longest) + STEPS);
        }
        max = Math.max(max, longest);
        long[] counts = buckets;
        for (int at = from; at < to; at += step) {
            if (nanos[at] >= 0) {
                counts[bucketOf(nanos[at])]++;
            }
        }
    }

    private static int bucketOf(long nanos) {
        int shift = Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(nanos | STEPS);
        return shift * STEPS + (int) (nanos >>> shift);
    }

    private static long middleOf(int bucket) {
        int shift = Math.max(0, bucket / STEPS - 1);
        return ((long) (bucket - shift * STEPS) << shift) + ((1L << shift) >> 1);
    }

    void addAll(Histogram other) {
        if (other.buckets.length > buckets.length) {
            buckets = Arrays.copyOf(buckets, other.buckets.length);
        }
        for (int bucket = 0; bucket < other.buckets.length; bucket++) {
            buckets[bucket] += other.buckets[bucket];
        }
        max = Math.max(max, other.max);
    }

    boolean isEmpty() {
        return buckets.length == 0;
    }

    void clear() {
        buckets = EMPTY;
        max = 0;
    }

    @Nullable
    Percentiles percentiles() {
        long count = 0;
        for (long inBucket : buckets) {
            count += inBucket;
        }
        return count == 0 ? null : new Percentiles(at(50, count), at(95, count), at(99, count), max);
    }

    private long at(int percent, long count) {
        long rank = (count * percent + 99) / 100;
        int bucket = 0;
        for (long seen = buckets[0]; seen < rank; seen += buckets[bucket]) {
            bucket++;
        }
        return Math.min(middleOf(bucket), max);
    }
}
