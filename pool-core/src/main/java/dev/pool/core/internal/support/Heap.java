package dev.pool.core.internal.support;

import java.lang.invoke.MethodHandles;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** For a step that must happen, and has met an {@link OutOfMemoryError}. */
public final class Heap {
    private static final long PAUSE_NANOS = 10_000_000;

    private static final int PROBE_BYTES = 16 * 1024;

    /** Keeps the compiler from removing the allocation. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte @Nullable [] probe;

    private Heap() {}

    /** Call from the initializer of a class that may have to pause: loading this one takes memory too. */
    public static void load() {
        LockSupport.parkNanos(0);
        Thread.currentThread().isInterrupted();
    }

    /** Runs static initializers ahead of their first use: one that runs out of memory breaks its class for good. */
    public static void initialize(MethodHandles.Lookup caller, Class<?>... types) {
        try {
            for (Class<?> type : types) {
                caller.ensureInitialized(type);
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(caller.toString(), e);
        }
    }

    /** Whether there is too little memory to start a thread with. */
    public static boolean isFull() {
        try {
            probe = new byte[PROBE_BYTES];
            probe = null;
            return false;
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    /** Pauses for an error that means a full heap, and throws any other. Linking a lambda wraps the former. */
    public static void pauseIfFull(VirtualMachineError error) {
        if (!(error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError)) {
            throw error;
        }
        pause();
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
