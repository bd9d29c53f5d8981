package dev.pool.core.internal.support;

import java.util.concurrent.locks.LockSupport;

/** For a step that must happen, and has met an {@link OutOfMemoryError}. */
public final class Heap {
    private static final long PAUSE_NANOS = 10_000_000;

    private Heap() {}

    /** Call from the initializer of a class that may have to pause: loading this one takes memory too. */
    public static void load() {
        LockSupport.parkNanos(0);
        Thread.currentThread().isInterrupted();
    }

    /** Gives other threads time to free some memory before the step is tried again. Allocates nothing. */
    public static void pause() {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(PAUSE_NANOS);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
