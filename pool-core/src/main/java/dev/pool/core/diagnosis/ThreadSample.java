package dev.pool.core.diagnosis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;

/**
 * What one worker was doing.
 *
 * @param thread the thread's name
 * @param stack innermost first; empty if none was taken, and then a thread inside a socket read passes for computing
 */
record ThreadSample(String thread, Activity activity, List<StackTraceElement> stack) {
    private static final List<Class<?>> LOCKS =
            List.of(ReentrantLock.class, ReentrantReadWriteLock.class, StampedLock.class, Semaphore.class);

    enum Activity {
        COMPUTING,
        /** Queues for a monitor, a lock or a permit. */
        CONTENDING,
        /** Waits for a future, without a timeout. */
        AWAITING_FUTURE,
        /** Waits for a {@code CountDownLatch}, without a timeout. */
        AWAITING_LATCH,
        /** Sleeps, does I/O or waits in any other way. */
        WAITING
    }

    /** Reads two fields of the thread, which stops nothing. */
    static ThreadSample glance(Thread thread) {
        return new ThreadSample(thread.getName(), activity(thread), List.of());
    }

    /** Takes the stack too, which on Java 17 pauses the JVM for a moment. */
    static ThreadSample withStack(Thread thread) {
        Activity activity = activity(thread);
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        boolean inIo = activity == Activity.COMPUTING && !stack.isEmpty() && isIo(stack.get(0));
        return new ThreadSample(thread.getName(), inIo ? Activity.WAITING : activity, stack);
    }

    ThreadSample with(List<StackTraceElement> frames) {
        return new ThreadSample(thread, activity, List.copyOf(frames));
    }

    /** Whether it waits in a way that may be for a task. */
    boolean isAwaiting() {
        return activity == Activity.AWAITING_FUTURE || activity == Activity.AWAITING_LATCH;
    }

    /** A platform thread that is blocked in a system call is RUNNABLE. */
    private static boolean isIo(StackTraceElement top) {
        return top.isNativeMethod()
                && Stream.of("sun.nio.", "java.net.", "java.io.").anyMatch(top.getClassName()::startsWith);
    }

    /** The JDK's synchronizers park with themselves, or an object of a class nested in them, as the blocker. */
    private static Activity activity(Thread thread) {
        Thread.State state = thread.getState();
        if (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED) {
            return state == Thread.State.RUNNABLE ? Activity.COMPUTING : Activity.CONTENDING;
        }
        Object blocker = LockSupport.getBlocker(thread);
        Class<?> host = blocker == null ? Object.class : blocker.getClass().getNestHost();
        if (LOCKS.contains(host)) {
            return Activity.CONTENDING;
        }
        if (state != Thread.State.WAITING) {
            return Activity.WAITING;
        }
        if (host == CompletableFuture.class || blocker instanceof Future) {
            return Activity.AWAITING_FUTURE;
        }
        return host == CountDownLatch.class ? Activity.AWAITING_LATCH : Activity.WAITING;
    }
}
