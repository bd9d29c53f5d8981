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
    private static final long BUDGET_NANOS = 30_000;
    private static final boolean MULTIPROCESSOR = Runtime.getRuntime().availableProcessors() > 1;
    private static final int MOST_SKIPS = 255;

    private int penalty;
    private int skips;

    /** Spins until {@code condition} holds, for {@code nanos} at most. False means that the caller should sleep. */
    boolean until(BooleanSupplier condition, long nanos) {
        if (skips > 0) {
            skips--;
            return false;
        }
        if (!MULTIPROCESSOR || PoolThreads.isVirtual(Thread.currentThread())) {
            return false;
        }
        long deadline = 0;
        for (int round = 1; ; round++) {
            Thread.onSpinWait();
            if (condition.getAsBoolean()) {
                if (penalty != 0) {
                    penalty /= 2;
                }
                return true;
            }
            if (round % 32 == 0) {
                long now = System.nanoTime();
                if (deadline == 0) {
                    deadline = now + Math.min(nanos, BUDGET_NANOS);
                } else if (now - deadline > 0) {
                    break;
                }
            }
        }
        skips = penalty;
        penalty = Math.min(penalty * 4 + 1, MOST_SKIPS);
        return false;
    }

    /** Lets another thread have the processor, after losing a race to it or while it finishes a short step. */
    @SuppressWarnings("ThreadPriorityCheck")
    static void giveWay() {
        Thread.yield();
    }
}
