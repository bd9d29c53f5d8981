package dev.pool.core.settings;

/** Where tasks wait for a thread. */
public enum QueueType {
    /** Arrival order, on {@code TaskQueue}. Resizable, and the only type that serves keys. */
    FIFO,
    /** Higher priority first, then the order of {@link Comparable} tasks, then arrival order. Resizable. */
    PRIORITY,
    /** The JDK's {@code ArrayBlockingQueue}, allocated in full at the start. */
    ARRAY,
    /** The JDK's {@code LinkedBlockingQueue}. */
    LINKED,
    /** No waiting: a task goes straight to a thread or is refused. */
    SYNCHRONOUS,
    /** A queue that the program supplied. It is reported, and cannot be asked for by name. */
    CUSTOM
}
