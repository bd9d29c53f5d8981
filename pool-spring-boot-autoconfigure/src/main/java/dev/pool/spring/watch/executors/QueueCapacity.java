package dev.pool.spring.watch.executors;

import java.util.concurrent.BlockingQueue;

/** The capacity of a queue. It is the sum of two figures that change between the reads, so it is read with care. */
final class QueueCapacity {
    private static final int AGREEING_READS = 8;

    private final BlockingQueue<?> queue;

    /** Any reader may write it. Negative until the first read. */
    private volatile int known = -1;

    QueueCapacity(BlockingQueue<?> queue) {
        this.queue = queue;
    }

    /** The largest int if there is no bound. Some queues can be resized, but a new value must prove itself. */
    int get() {
        int read = read();
        for (int i = 1; i < AGREEING_READS && known >= 0 && read != known; i++) {
            if (read() != read) {
                return known;
            }
        }
        known = read;
        return read;
    }

    private int read() {
        int room = queue.remainingCapacity();
        return room > Integer.MAX_VALUE / 2 ? Integer.MAX_VALUE : room + queue.size();
    }
}
