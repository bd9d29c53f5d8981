package dev.pool.core;

/** What a queue tells a consumer beside the element, without allocating. Confined to that consumer's thread. */
class Receipt extends Padded {
    /** In {@link #queuedAt}: the queue keeps no times. */
    static final long UNKNOWN = Long.MIN_VALUE;

    /** When the element was queued, or 0 if that was so recently that the time is not yet written. */
    long queuedAt;

    /** Set whenever the consumer may have lost the processor, so that it does not trust its last clock reading. */
    boolean paused = true;

    /** How many elements the consumer has taken since it last had to wait. */
    long streak;
}
