package dev.pool.core.settings;

/** When a pool starts threads beyond its core size. */
public enum Growth {
    /** Only once the queue is full, as in the JDK. */
    QUEUE_FIRST,
    /** Whenever tasks wait and no thread is idle. */
    THREADS_FIRST
}
