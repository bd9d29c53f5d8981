package dev.pool.core.internal.stats;

import java.util.Arrays;

/**
 * The count and total of all durations, and a histogram of the last minute's. Not thread-safe.
 *
 * <p>Time is cut into slices of 2^33 ns, about 8.6 s, each with its own histogram. The current slice and the six before
 * it make the window, which so spans 52 to 60 s.
 */
final class RecentTimes {
    private static final int SLICE_SHIFT = 33;
    private static final int WINDOW = 7;
    private static final int RING = 8;

    private final Histogram[] histograms = new Histogram[RING];
    private final int[] slices = new int[RING];

    long count;
    double totalNanos;

    RecentTimes() {
        Arrays.setAll(histograms, index -> new Histogram());
    }

    static int sliceAt(long nanoTime) {
        return (int) (nanoTime >> SLICE_SHIFT);
    }

    /** Adds every {@code step}th duration in a range of {@code nanos}, but none that is negative. */
    void addAll(int slice, long[] nanos, int from, int to, int step) {
        long added = 0;
        long sum = 0;
        long longest = 0;
        for (int at = from; at < to; at += step) {
            if (nanos[at] >= 0) {
                added++;
                sum += nanos[at];
                longest = Math.max(longest, nanos[at]);
            }
        }
        if (added > 0) {
            count += added;
            totalNanos += (double) sum;
            try {
                histogramOf(slice).addAll(nanos, from, to, step, longest);
            } catch (OutOfMemoryError noBuckets) {
                // The totals stay exact, and the percentiles go without these.
            }
        }
    }

    private Histogram histogramOf(int slice) {
        int index = slice & (RING - 1);
        Histogram histogram = histograms[index];
        if (slices[index] != slice) {
            if (slices[index] - slice > 0 && !histogram.isEmpty()) {
                return new Histogram(); // These sat in an idle worker's recorder until they were out of the window.
            }
            slices[index] = slice;
            histogram.clear();
        }
        return histogram;
    }

    /** The histogram of the window that ends at {@code nanoTime}. */
    Histogram window(long nanoTime) {
        Histogram window = new Histogram();
        for (int index = 0; index < RING; index++) {
            if (sliceAt(nanoTime) - slices[index] < WINDOW) {
                window.addAll(histograms[index]);
            }
        }
        return window;
    }
}
