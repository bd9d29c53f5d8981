package dev.pool.core.settings;

/** When a pool starts threads beyond its core size. */
public enum Growth {
    /** Only once the queue is full, as in the JDK. */
    QUEUE_FIRST,
    /** Whenever tasks wait and no thread is idle. */
    THREADS_FIRST,
    /**
     * Up to a target that the pool finds by measuring itself: the fewest threads that finish about the most tasks. Unless
     * they are set, the core size is then 1 and the maximum 256, or 10,000 on virtual threads.
     */
    ADAPTIVE
}
