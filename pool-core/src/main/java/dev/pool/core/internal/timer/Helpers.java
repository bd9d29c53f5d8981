package dev.pool.core.internal.timer;

import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.internal.support.PoolThreads;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs what the timer must not: users' callbacks, interrupts and logging. Jobs start in order of arrival, on daemon
 * threads that exist only while there is work.
 *
 * <p>One thread serves as long as jobs keep finishing. While jobs wait an alarm checks on that each millisecond, and
 * adds a thread once two checks in a row have seen none finish. A thread that finds no job ends, except that one stays
 * for a second.
 *
 * <p>No job is stranded: while one waits, a thread is on its way to the queue, or the alarm is pending, or all the
 * threads allowed are at work. Should neither a helper nor the timer be able to start, the jobs wait for the next
 * {@link #execute}, or the next alarm that anybody sets.
 */
public final class Helpers implements Executor {
    private static final long CHECK_NANOS = 1_000_000;
    private static final long RETRY_NANOS = 50_000_000;
    private static final long LINGER_NANOS = 1_000_000_000;
    private static final int STALLED_CHECKS = 2;

    private static final ThreadLocal<@Nullable Boolean> IS_HELPER = new ThreadLocal<>();

    private static final class Node {
        final Runnable job;

        @Nullable
        Node next;

        Node(Runnable job) {
            this.job = job;
        }
    }

    private final ThreadFactory factory;
    private final int mostThreads;
    private final Runnable serve = this::serve;
    private final Alarm check = new Alarm() {
        @Override
        protected void ring() {
            checkProgress();
        }
    };

    /** Guards all below. Taken before any lock of the timer. */
    private final OomSafeLock lock = new OomSafeLock();

    private @Nullable Node head;
    private @Nullable Node tail;
    private int threads;

    /** The threads that are inside a job. Any other will look at the queue before it ends. */
    private int busy;

    private @Nullable Thread lingering;
    private boolean checking;
    private int checksSinceProgress;

    /** Starts no thread yet. Threads are named by the prefix and a number. */
    public Helpers(String threadPrefix, int mostThreads) {
        this(PoolThreads.daemons(threadPrefix), mostThreads);
    }

    Helpers(ThreadFactory factory, int mostThreads) {
        if (mostThreads < 1) {
            throw new IllegalArgumentException("mostThreads is " + mostThreads + ", but must be at least 1.");
        }
        this.factory = factory;
        this.mostThreads = mostThreads;
        new Node(serve).next = null; // Loads the class while there is memory.
    }

    /** Never blocks on a job. If it throws {@link OutOfMemoryError}, it has queued nothing. */
    @Override
    public void execute(Runnable job) {
        Node node = new Node(job);
        lock.lock();
        try {
            if (tail == null) {
                head = node;
                checksSinceProgress = 0;
                LockSupport.unpark(lingering);
            } else {
                tail.next = node;
            }
            tail = node;
            if (threads == 0 && !tryAddThread()) {
                checkIn(RETRY_NANOS);
            } else if (!checking && (busy > 0 || head != node)) {
                checkIn(CHECK_NANOS);
            }
        } finally {
            lock.unlock();
        }
    }

    private void checkIn(long nanos) {
        checking = threads < mostThreads && check.set(System.nanoTime() + nanos);
    }

    private void checkProgress() {
        lock.lock();
        try {
            checking = false;
            if (head != null) {
                boolean stalled = threads == 0 || (busy == threads && ++checksSinceProgress > STALLED_CHECKS);
                boolean failed = stalled && threads < mostThreads && !tryAddThread();
                checkIn(failed ? RETRY_NANOS : CHECK_NANOS);
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean tryAddThread() {
        try {
            factory.newThread(serve).start();
            threads++;
            return true;
        } catch (RuntimeException | Error noThread) {
            return false;
        }
    }

    /** Whether the calling thread is one of any such set. */
    public static boolean isHelperThread() {
        return IS_HELPER.get() != null;
    }

    private void serve() {
        try {
            IS_HELPER.set(true);
        } catch (OutOfMemoryError unmarked) {
            // The jobs must run all the same.
        }
        boolean afterJob = false;
        while (runNext(afterJob)) {
            afterJob = true;
        }
    }

    /** A method of its own, so that no frame holds a finished job while the thread waits. */
    private boolean runNext(boolean afterJob) {
        Runnable job = take(afterJob);
        if (job == null) {
            return false;
        }
        try {
            Thread.interrupted();
            job.run();
        } catch (Throwable e) {
            report(e);
        }
        return true;
    }

    /** Returns null once this thread has been counted out. */
    private @Nullable Runnable take(boolean afterJob) {
        lock.lock();
        try {
            if (afterJob) {
                busy--;
                checksSinceProgress = 0;
            }
            if (head == null && lingering == null) {
                linger();
            }
            Node node = head;
            if (node == null) {
                threads--;
                return null;
            }
            head = node.next;
            if (head == null) {
                tail = null;
            }
            busy++;
            return node.job;
        } finally {
            lock.unlock();
        }
    }

    private void linger() {
        lingering = Thread.currentThread();
        long end = System.nanoTime() + LINGER_NANOS;
        for (long left = LINGER_NANOS; head == null && left > 0; left = end - System.nanoTime()) {
            lock.unlock();
            Thread.interrupted();
            LockSupport.parkNanos(this, left);
            lock.lock();
        }
        lingering = null;
    }

    /** Tells this thread's handler of uncaught exceptions, and lets the thread go on. */
    public static void report(Throwable failure) {
        try {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (Throwable fromHandler) {
            // As the JVM does with what a handler throws.
        }
    }
}
