package dev.pool.core.stats;

/**
 * The size that an adaptive pool has chosen, and why.
 *
 * @param threads how many tasks it lets run at once, not counting those that are blocked and have been made up for
 * @param limit what keeps it from finishing more
 * @param reason the same in a sentence, such as "Holding at 11: 13 threads finished no more."
 */
public record ThreadTarget(int threads, Limit limit, String reason) {
    /** What keeps an adaptive pool from finishing more tasks. */
    public enum Limit {
        /** Nothing that is known: it keeps up, or is still searching. */
        NONE,
        /** It may start no more threads. */
        MAX_SIZE,
        /** The processors are full. */
        PROCESSORS,
        /** Something that the tasks use, such as a lock, a connection pool or a service. */
        DEPENDENCY,
        /** Tasks fail, or more of them do on more threads. */
        FAILURES,
        /** No task is finishing. */
        STALL
    }
}
