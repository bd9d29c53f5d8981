package dev.pool.core;

import java.util.function.BooleanSupplier;

/**
 * A short busy wait in place of sleeping, tried only while it pays.
 *
 * <p>Each miss makes the next waits go straight to sleep, more of them each time, and each hit forgives part of that.
 * So a lightly loaded pool spins on a tiny share of its waits, and those few find out when the load has risen.
 *
 * <p>The fields are a heuristic: races on them change how long someone spins, and nothing else.
 */
final class Spin extends Padded {
    /** A little more than it takes to wake a sleeping thread, so that two threads can fall into step. */
    private static final long BUDGET_NANOS = 30_000;

    /** Past this, the awaited thread is probably not running, and may need this processor. */
    private static final long YIELD_AFTER_NANOS = 2_000;

    /** A yield that lasts this long gave the processor to other work, and a sleeper would have been woken sooner. */
    private static final long TOO_LATE_NANOS = 500_000;

    private static final int PAUSES_PER_LOOK = 4;
    private static final int MOST_SKIPS = 255;
    private static final boolean MULTIPROCESSOR = Runtime.getRuntime().availableProcessors() > 1;

    private int penalty;
    private int skips;

    /**
     * Spins until {@code condition} holds, for {@code nanos} at most, and does not look during the first {@code
     * lingerNanos}. False means that the caller should sleep.
     */
    boolean until(BooleanSupplier condition, long nanos, long lingerNanos) {
        if (skips > 0) {
            skips--;
            return false;
        }
        if (!MULTIPROCESSOR || PoolThreads.isVirtual(Thread.currentThread())) {
            return false;
        }
        long start = System.nanoTime();
        for (long elapsed = 0; elapsed < Math.min(nanos, BUDGET_NANOS); ) {
            if (elapsed < lingerNanos + YIELD_AFTER_NANOS) {
                pause();
            } else {
                giveWay();
            }
            boolean hit = elapsed >= lingerNanos && condition.getAsBoolean();
            if (hit && elapsed < lingerNanos + YIELD_AFTER_NANOS) {
                return forgive();
            }
            elapsed = System.nanoTime() - start;
            if (hit && elapsed < TOO_LATE_NANOS) {
                return forgive();
            }
        }
        skips = penalty;
        penalty = Math.min(penalty * 4 + 1, MOST_SKIPS);
        return false;
    }

    /** Each look pulls a cache line from the thread that is about to write it, so looks are spaced out. */
    private static void pause() {
        for (int i = 0; i < PAUSES_PER_LOOK; i++) {
            Thread.onSpinWait();
        }
    }

    private boolean forgive() {
        if (penalty != 0) {
            penalty /= 2;
        }
        return true;
    }

    /** Lets another thread have the processor, after losing a race to it or while it finishes a short step. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void giveWay() {
        Thread.yield();
    }
}
