package dev.pool.core.diagnosis.internal.threads;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a thread does. Every library's waits end in the JDK's, so this knows no library. */
public enum Activity {
    COMPUTING,
    /** Queues for a monitor or a lock. */
    LOCKING,
    /** Queues for a permit of a semaphore. */
    ACQUIRING,
    AWAITING_FUTURE,
    AWAITING_LATCH,
    /** Waits for another thread in any other way: on a condition, a blocking queue or {@code Object.wait}. */
    PARKED,
    /** Waits for a socket, a pipe or a file. */
    IO,
    SLEEPING;

    private static final List<Class<?>> LOCKS =
            List.of(ReentrantLock.class, ReentrantReadWriteLock.class, StampedLock.class);

    /**
     * The JDK's synchronizers park with themselves, or an object of a class nested in them, as the blocker.
     *
     * @param stack may be empty, and then I/O passes for computing, and sleep for being parked
     */
    static Activity of(Thread.State state, @Nullable Object blocker, List<StackTraceElement> stack) {
        if (state == Thread.State.BLOCKED) {
            return LOCKING;
        }
        if (state == Thread.State.RUNNABLE) {
            // A platform thread that is blocked in a system call is RUNNABLE.
            return !stack.isEmpty() && stack.get(0).isNativeMethod() && isIo(stack.get(0)) ? IO : COMPUTING;
        }
        if (blocker != null) {
            return parkedOn(blocker);
        }
        if (inJdk(stack, frame -> frame.getMethodName().startsWith("sleep"))) {
            return SLEEPING;
        }
        return inJdk(stack, Activity::isIo) ? IO : PARKED;
    }

    private static Activity parkedOn(Object blocker) {
        Class<?> host = blocker.getClass().getNestHost();
        if (LOCKS.contains(host)) {
            return LOCKING;
        }
        if (host == Semaphore.class) {
            return ACQUIRING;
        }
        if (host == CompletableFuture.class || blocker instanceof Future) {
            return AWAITING_FUTURE;
        }
        return host == CountDownLatch.class ? AWAITING_LATCH : PARKED;
    }

    private static boolean inJdk(List<StackTraceElement> stack, Predicate<StackTraceElement> test) {
        return stack.stream().takeWhile(Frames::isJdk).anyMatch(test);
    }

    private static boolean isIo(StackTraceElement frame) {
        return Stream.of("sun.nio.", "java.net.", "java.io.").anyMatch(frame.getClassName()::startsWith);
    }

    /** Whether such a wait may be for a task. */
    public boolean mayAwaitTask() {
        return this == AWAITING_FUTURE || this == AWAITING_LATCH;
    }
}
