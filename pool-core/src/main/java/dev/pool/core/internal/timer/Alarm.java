package dev.pool.core.internal.timer;

import dev.pool.core.internal.support.Heap;
import org.jspecify.annotations.Nullable;

/**
 * Something to do at a time. An alarm is its own list node, so setting and cancelling it take constant time, need no
 * heap and never throw. Any thread may do either, any number of times.
 *
 * <pre>
 *   idle ──set──▶ pending ──due──▶ ringing ──set──▶ pending
 *     ▲──cancel──────┴────────────────┘
 * </pre>
 *
 * <p>Alarms ring in the order of their times. What a thread did before {@link #set} is visible to {@link #ring}. The
 * alarms that one thread made share a lock, so make each on the thread that will set it most.
 */
public abstract class Alarm {
    /** Some seventy years, so that differences of times never overflow. */
    private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

    private static final int MOST_PAUSES = 500;

    final Wheel wheel = Timer.get().wheelOfCurrentThread();

    // The wheel's lock guards these four, and Wheel says what they hold.
    int place;
    long time;

    @Nullable
    Alarm previous;

    @Nullable
    Alarm next;

    /** The time {@code nanos} after a reading of {@link System#nanoTime}. A negative delay counts as none. */
    public static long dueIn(long fromNanoTime, long nanos) {
        return fromNanoTime + Math.max(0, Math.min(nanos, LONGEST_NANOS));
    }

    /** For a caller to whom {@link #set} has returned false. Returns whether the timer has a thread now. */
    public static boolean tryStartTimer() {
        return Timer.get().tryStart();
    }

    /**
     * Runs on the timer's thread, under no lock, never early, and perhaps just after a {@link #cancel}. Every alarm in
     * the JVM waits for it, so it only hands work off. If it runs out of memory it is called again shortly, unless the
     * alarm has been set or cancelled since.
     */
    protected abstract void ring();

    /**
     * Sets the alarm, or moves it if it is pending.
     *
     * @return false if the timer's thread cannot be started now. The alarm is pending all the same, and the next call
     *     on any alarm tries again.
     */
    public final boolean set(long dueNanoTime) {
        return wheel.timer.set(this, dueNanoTime);
    }

    /** The same, but if it is a full heap that keeps the timer's thread from starting, waits some seconds for room. */
    public final boolean setOnceMemoryAllows(long dueNanoTime) {
        for (int pauses = 0; !set(dueNanoTime); pauses++) {
            if (pauses == MOST_PAUSES || !Heap.isFull()) {
                return set(dueNanoTime);
            }
            Heap.pause();
        }
        return true;
    }

    /** Once this returns, the timer no longer refers to the alarm, unless it is ringing it. */
    public final void cancel() {
        // A plain read will do: it sees any set that happened before, and only a cancel makes an alarm idle.
        if (place != Wheel.IDLE) {
            wheel.timer.cancel(this);
        }
    }
}
