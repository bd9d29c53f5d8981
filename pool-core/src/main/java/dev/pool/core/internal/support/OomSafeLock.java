package dev.pool.core.internal.support;

import java.util.concurrent.locks.ReentrantLock;

/** A lock that can be taken while the heap is full. On Java 17 the JDK's throws if it cannot allocate a queue node. */
@SuppressWarnings("serial")
public final class OomSafeLock extends ReentrantLock {
    static {
        Heap.load();
    }

    @Override
    public void lock() {
        try {
            super.lock();
        } catch (OutOfMemoryError noNode) {
            while (!tryLock()) {
                Heap.pause();
            }
        }
    }
}
