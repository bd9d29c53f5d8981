package dev.pool.bench.measure;

import java.util.concurrent.locks.LockSupport;

/** What tasks do. */
public final class Work {
    private Work() {}

    public static Runnable computing(long micros) {
        return () -> {
            long end = System.nanoTime() + micros * 1000;
            while (System.nanoTime() - end < 0) {
                // Reading the clock is the work.
            }
        };
    }

    public static Runnable blocking(long millis) {
        return () -> parkUntil(System.nanoTime() + millis * 1_000_000);
    }

    /** Loops, because a pool may leave its worker a permit, which would cut a single park short. */
    public static void parkUntil(long deadline) {
        for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
