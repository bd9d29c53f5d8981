package dev.pool.bench.measure;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Counts the tasks that ran, without becoming what is measured: a thread counts on a cache line that its id picks, and
 * nobody reads the lines until the submitters have stopped.
 */
public final class Tally {
    private static final int STRIPES = 256;
    private static final int LONGS_APART = 16;
    private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);

    private final AtomicLongArray counts = new AtomicLongArray((STRIPES + 1) * LONGS_APART);

    /** The first line stays empty, since it holds the length that every bounds check reads. */
    public void count() {
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        counts.getAndIncrement((stripe + 1) * LONGS_APART);
    }

    /** Returns once exactly that many tasks have run, and throws if they never do. */
    public void await(long sent) {
        long start = System.nanoTime();
        long ran = sum();
        while (ran < sent && System.nanoTime() - start < PATIENCE) {
            LockSupport.parkNanos(50_000);
            ran = sum();
        }
        if (ran != sent) {
            throw new IllegalStateException(sent + " tasks were sent and " + ran + " ran.");
        }
    }

    private long sum() {
        long sum = 0;
        for (int stripe = 1; stripe <= STRIPES; stripe++) {
            sum += counts.get(stripe * LONGS_APART);
        }
        return sum;
    }
}
