package dev.pool.core.internal.timer;

import static dev.pool.core.internal.timer.Wheel.NEVER;

import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.internal.support.PoolThreads;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one timer: a few wheels, so that threads that set alarms seldom meet, and a thread that rings them.
 *
 * <p>No alarm is missed. A setter lowers its wheel's times and then reads {@link #wakeAt}; the thread writes {@code
 * wakeAt} and then reads the wheels' times. All are volatile, so one of the two sees the other. The same holds when the
 * thread ends, which it announces as waking {@link Wheel#NEVER}.
 *
 * <p>The thread ends a second after the last alarm has gone. So that a cancel need not wake it each time a wheel runs
 * empty, it first sleeps for a second at most, and sleeps longer only if that passed undisturbed.
 *
 * <p>No class of this package has a static initializer, since one that met a full heap would fail for good. All that
 * {@link #set} and {@link #cancel} need is made with the first alarm, whose constructor may fail and be tried again.
 */
final class Timer implements Runnable {
    private static final long AWAKE = Long.MIN_VALUE;
    private static final long LINGER_NANOS = 1_000_000_000;
    private static final long RETRY_NANOS = 10_000_000;

    private static volatile @Nullable Timer instance;

    private final long origin = System.nanoTime();
    private final ThreadFactory threads = PoolThreads.daemons("pool-timer-");

    /** Guards starting and ending the thread, and adding a wheel. Taken before a wheel's lock. */
    private final OomSafeLock lock = new OomSafeLock();

    /** By thread id. A wheel is made at its first use, and read without the lock only through its final fields. */
    private final @Nullable Wheel[] stripes;

    private volatile Wheel[] wheels = new Wheel[0];
    private volatile @Nullable Thread thread;

    /** When the thread will next look at the wheels. Only it writes this, or whoever starts it. */
    private volatile long wakeAt = NEVER;

    /** Whether the thread wants to hear of a wheel that runs empty. */
    private volatile boolean sleepsLong;

    /** Whether the thread has been unparked since it last wrote {@link #wakeAt}. Saves setters the call. */
    private volatile boolean woken;

    private Timer() {
        stripes = new Wheel[SpinLock.stripeCount()];
        // Naming a class for the first time takes memory, even one that the JDK has loaded.
        Heap.load();
        Objects.requireNonNull(Long.class);
    }

    static Timer get() {
        Timer timer = instance;
        return timer != null ? timer : create();
    }

    private static Timer create() {
        synchronized (Timer.class) {
            Timer timer = instance;
            if (timer == null) {
                timer = new Timer();
                instance = timer;
            }
            return timer;
        }
    }

    Wheel wheelOfCurrentThread() {
        int stripe = SpinLock.stripeOfCurrentThread(stripes.length);
        Wheel wheel = stripes[stripe];
        return wheel != null ? wheel : addWheel(stripe);
    }

    private Wheel addWheel(int stripe) {
        lock.lock();
        try {
            Wheel wheel = stripes[stripe];
            if (wheel == null) {
                wheel = new Wheel(this);
                Wheel[] more = Arrays.copyOf(wheels, wheels.length + 1);
                more[more.length - 1] = wheel;
                wheels = more;
                stripes[stripe] = wheel;
            }
            return wheel;
        } finally {
            lock.unlock();
        }
    }

    boolean set(Alarm alarm, long dueNanoTime) {
        Wheel wheel = alarm.wheel;
        wheel.add(alarm, Math.min(dueNanoTime - origin, NEVER - 1));
        long planned = wakeAt;
        if (planned == NEVER) {
            return tryStart();
        }
        if (wheel.nextDue < planned || wheel.nextCascade < planned) {
            wake();
        }
        return true;
    }

    void cancel(Alarm alarm) {
        if (alarm.wheel.remove(alarm) && sleepsLong) {
            wake();
        }
    }

    private void wake() {
        if (!woken) {
            woken = true;
            LockSupport.unpark(thread);
        }
    }

    boolean tryStart() {
        lock.lock();
        try {
            if (wakeAt == NEVER) {
                Thread fresh = threads.newThread(this);
                fresh.start();
                thread = fresh;
                wakeAt = AWAKE;
                LockSupport.unpark(fresh);
            }
            return true;
        } catch (RuntimeException | Error noThread) {
            return false;
        } finally {
            lock.unlock();
        }
    }

    // ---- The timer's thread.

    @Override
    public void run() {
        while (wakeAt == NEVER) {
            LockSupport.parkNanos(RETRY_NANOS); // Until the starter has finished.
        }
        boolean rested = false;
        while (true) {
            long now = now();
            if (work(now)) {
                rested = false;
            } else if (rested && tryEnd()) {
                return;
            } else {
                rested = sleep(now, rested);
            }
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    /** Takes one step, ringing before cascading ahead. Returns false if there is none to take yet. */
    private boolean work(long now) {
        Wheel first = null;
        long firstDue = NEVER;
        long secondDue = NEVER;
        Wheel crowded = null;
        for (Wheel wheel : wheels) {
            long due = wheel.nextDue;
            secondDue = Math.min(secondDue, Math.max(due, firstDue));
            if (due < firstDue) {
                first = wheel;
                firstDue = due;
            }
            if (wheel.nextCascade <= now) {
                crowded = wheel;
            }
        }
        if (first != null && firstDue <= now) {
            Alarm alarm = first.poll(Math.min(now, secondDue));
            if (alarm != null) {
                ring(alarm);
            }
            return true;
        }
        if (crowded != null) {
            crowded.cascadeAhead(now);
        }
        return crowded != null;
    }

    private void ring(Alarm alarm) {
        try {
            alarm.ring();
        } catch (OutOfMemoryError e) {
            alarm.wheel.putBack(alarm, now() + RETRY_NANOS);
        } catch (Throwable e) {
            report(e);
        }
    }

    /** On a helper, since the handler of uncaught exceptions is the user's code. */
    private static void report(Throwable bug) {
        try {
            new Helpers("pool-helper-", 1).execute(() -> Helpers.report(bug));
        } catch (Throwable noMemory) {
            // The other alarms matter more than the report.
        }
    }

    /** Returns whether a whole second, or more, passed with nothing to do. */
    private boolean sleep(long now, boolean rested) {
        long until = rested ? nextWork() : Math.min(nextWork(), now + LINGER_NANOS);
        if (until == NEVER) {
            return false;
        }
        woken = false;
        sleepsLong = rested;
        wakeAt = until;
        // A cancel reads sleepsLong after taking its wheel's lock, and isEmpty takes each lock after the write. Waiting
        // for a lock may use up an unpark, so woken is read last.
        if (!(rested && isEmpty()) && nextWork() >= until && !woken) {
            Thread.interrupted();
            LockSupport.parkNanos(this, until - now);
        }
        wakeAt = AWAKE;
        sleepsLong = false;
        return !woken && now() - now >= LINGER_NANOS;
    }

    private long nextWork() {
        long next = NEVER;
        for (Wheel wheel : wheels) {
            next = Math.min(next, Math.min(wheel.nextDue, wheel.nextCascade));
        }
        return next;
    }

    private boolean isEmpty() {
        boolean empty = true;
        for (Wheel wheel : wheels) {
            empty &= wheel.isEmpty();
        }
        return empty;
    }

    private boolean tryEnd() {
        lock.lock();
        try {
            wakeAt = NEVER;
            if (isEmpty()) {
                thread = null;
                return true;
            }
            wakeAt = AWAKE;
            return false;
        } finally {
            lock.unlock();
        }
    }
}
