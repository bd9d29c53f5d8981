package dev.pool.core.internal.timer;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for a few dozen instructions that never block. It costs one atomic instruction where a queueing lock costs
 * two, and needs no heap. An {@link AtomicInteger}, because a VarHandle allocates at its first use.
 */
@SuppressWarnings("serial")
public class SpinLock extends AtomicInteger {
    private static final int MOST_STRIPES = 16;
    private static final int SPINS = 200;
    private static final long NAP_NANOS = 20_000;

    /** How many stripes to make of something that is guarded by such a lock. A power of two. */
    public static int stripeCount() {
        return Math.min(
                MOST_STRIPES, 4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors()));
    }

    /** Threads that were started one after another get different stripes. */
    public static int stripeOfCurrentThread(int stripes) {
        return (int) Thread.currentThread().getId() & (stripes - 1);
    }

    public final void lock() {
        if (!compareAndSet(0, 1)) {
            contend();
        }
    }

    /** A release store: the next holder's compare-and-set acquires what this one wrote. */
    public final void unlock() {
        lazySet(0);
    }

    /** An interrupted thread cannot park, and a virtual one would then keep the holder off its carrier for good. */
    private void contend() {
        boolean interrupted = false;
        for (int tries = 1; get() != 0 || !compareAndSet(0, 1); tries++) {
            if (tries % SPINS != 0) {
                Thread.onSpinWait();
            } else {
                interrupted |= Thread.interrupted();
                nap();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The holder has probably lost its processor, and may want this one. */
    private static void nap() {
        try {
            LockSupport.parkNanos(NAP_NANOS);
        } catch (OutOfMemoryError virtualThreadCannotPark) {
            Thread.onSpinWait();
        }
    }
}
