package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.Padded;
import dev.pool.core.internal.support.PoolThreads;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A short busy wait in place of sleeping, tried only while it pays.
 *
 * <p>A spin that runs out (a miss) makes the next waits go straight to sleep, more of them each time, and one that
 * succeeds (a hit) halves that number.
 * So a lightly loaded pool spins on a tiny share of its waits, and those few find out when the load has risen.
 *
 * <p>A spinner never yields. If the thread that it waits for needs this processor, the spin misses and both go back to
 * sleeping, which lets the scheduler move them apart. Yielding would keep them together, or lose a time slice.
 *
 * <p>The fields are a heuristic: races on them change how long someone spins, and nothing else.
 */
public final class Spin extends Padded {
    /** A little more than it takes to wake a sleeping thread, so that two threads can fall into step. */
    private static final long BUDGET_NANOS = 30_000;

    private static final int PAUSES_PER_LOOK = 4;
    private static final int BRIEF_LOOKS = 8;
    private static final int MOST_SKIPS = 255;
    private static final boolean MULTIPROCESSOR = Runtime.getRuntime().availableProcessors() > 1;

    private int penalty;
    private int skips;

    /** Call once before each wait. False means that the caller should go straight to sleep. */
    public boolean isWorthTrying() {
        if (skips > 0) {
            skips--;
            return false;
        }
        return maySpin();
    }

    /** Spins until {@code condition} holds, for {@code nanos} at most. It first lets {@code lingerNanos} pass. */
    public boolean until(BooleanSupplier condition, long nanos, long lingerNanos) {
        long start = System.nanoTime();
        long budget = Math.min(nanos, BUDGET_NANOS);
        for (long elapsed = 0; elapsed < budget; elapsed = System.nanoTime() - start) {
            pause();
            if (elapsed >= lingerNanos && condition.getAsBoolean()) {
                if (penalty != 0) {
                    penalty /= 2;
                }
                return true;
            }
        }
        skips = penalty;
        penalty = Math.min(penalty * 4 + 1, MOST_SKIPS);
        return false;
    }

    /** A few looks at {@code condition}, but only while spins are hitting. It is no hit or miss itself. */
    boolean briefly(BooleanSupplier condition) {
        if (penalty != 0 || !maySpin()) {
            return false;
        }
        for (int look = 0; look < BRIEF_LOOKS; look++) {
            pause();
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    /** Lets {@code nanos} pass without giving up the processor, where spinning is allowed at all. */
    public static void linger(long nanos) {
        if (maySpin()) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < nanos) {
                pause();
            }
        }
    }

    private static boolean maySpin() {
        return MULTIPROCESSOR && !PoolThreads.isVirtual(Thread.currentThread());
    }

    /** Each look pulls a cache line from the thread that is about to write it, so looks are spaced out. */
    private static void pause() {
        for (int i = 0; i < PAUSES_PER_LOOK; i++) {
            Thread.onSpinWait();
        }
    }

    /** Stays off a contended cache line for about a microsecond. A submitter's time slice is not ours to give away. */
    static void backOff() {
        for (int look = 0; look < BRIEF_LOOKS && maySpin(); look++) {
            pause();
        }
    }

    /** The shortest sleep that the system gives, about 50 µs on Linux, and one that nobody has to end. */
    static void sleepBriefly() {
        LockSupport.parkNanos(1_000);
    }

    /** Lets another thread have the processor, after losing a race to it or while it finishes a short step. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void yieldProcessor() {
        Thread.yield();
    }
}
