package dev.pool.core;

import dev.pool.core.internal.support.Padded;

/** What a queue tells a consumer beside the element, without allocating. Confined to that consumer's thread. */
class Receipt extends Padded {
    /** In {@link #queuedAt}: the queue keeps no times. */
    static final long UNKNOWN = Long.MIN_VALUE;

    private static final int FEW = 16;

    /** When the element was queued, or 0 if that was so recently that the time is not yet written. */
    long queuedAt;

    /** Set whenever the consumer may have lost the processor, so that it does not trust its last clock reading. */
    boolean paused = true;

    /** How many elements the consumer took on its way to catching up with the producers. */
    long streak;

    /** Whether the consumer is known to have been done with its last element in about the time of a poll. */
    boolean wasBrief() {
        return false;
    }

    /** Notes that the consumer has put this many other elements in order. A few take too little time to matter. */
    void noteSorting(long elements) {
        if (elements > FEW) {
            paused = true;
        }
    }
}
