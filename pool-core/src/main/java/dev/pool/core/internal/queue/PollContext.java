package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.Padded;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a consumer and a queue tell each other beside the element, without allocating. Confined to that consumer. */
public class PollContext extends Padded {
    /** In {@link #queuedAt}: the queue keeps no times. */
    public static final long UNKNOWN = Long.MIN_VALUE;

    private static final int FEW = 16;

    /** When the element was queued, or 0 if that was so recently that the time is not yet written. */
    public long queuedAt;

    /** Set whenever the consumer may have lost the processor, so that it does not trust its last clock reading. */
    public boolean paused = true;

    /** How many elements the consumer took on its way to catching up with the producers. */
    public long streak;

    /** Whether the consumer is known to have been done with its last element in about the time of a poll. */
    protected boolean wasBrief() {
        return false;
    }

    /** Notes that the consumer has put this many other elements in order. A few take too little time to matter. */
    public final void noteSorting(long elements) {
        if (elements > FEW) {
            paused = true;
        }
    }

    /**
     * How long a consumer that has caught up should let the producers get ahead again, by the length of its streak. Right
     * behind them, it would trade one cache line with them for every element.
     */
    public final long lingerNanos(long perElement) {
        return Math.min(streak, 100) * perElement;
    }

    /** Repeats a poll that found nothing, which ends the streak. */
    public final <E> @Nullable E await(Waiters consumers, Supplier<@Nullable E> poll, long nanos)
            throws InterruptedException {
        long linger = lingerNanos(50);
        streak = 0;
        return consumers.await(poll, nanos, linger);
    }

    /**
     * Takes a queue's lock. If the work between polls is next to nothing, one consumer alone is faster than two, and a
     * lone waiter would be woken at once to collide again. So if none is queued for the lock, it first sleeps briefly.
     */
    public final void acquire(ReentrantLock lock) {
        if (!lock.tryLock()) {
            paused = true;
            if (wasBrief() && !lock.hasQueuedThreads()) {
                Spin.sleepBriefly();
            }
            lock.lock();
        }
    }
}
