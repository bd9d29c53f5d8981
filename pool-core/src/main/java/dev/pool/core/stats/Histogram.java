package dev.pool.core.stats;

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

    void add(long nanos) {
        int shift = Math.max(0, Long.SIZE - 1 - STEP_BITS - Long.numberOfLeadingZeros(nanos));
        int bucket = shift * STEPS + (int) (nanos >>> shift);
        if (bucket >= buckets.length) {
            buckets = Arrays.copyOf(buckets, bucket + STEPS);
        }
        buckets[bucket]++;
        if (nanos > max) {
            max = nanos;
        }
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
