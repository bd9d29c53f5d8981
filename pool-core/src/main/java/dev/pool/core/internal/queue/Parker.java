package dev.pool.core.internal.queue;

import java.util.concurrent.locks.LockSupport;

/**
 * How one thread sleeps in {@link Waiters} and is woken. It is a seam for the model checker, which lets
 * {@code LockSupport.park} return at any time and so could never see a lost wake-up behind it.
 */
public interface Parker {
    /** Sleeps until unparked or interrupted, for {@code nanos} at most. It may also return for no reason. */
    void park(long nanos);

    void unpark();

    static Parker ofCurrentThread() {
        Thread thread = Thread.currentThread();
        return new Parker() {
            @Override
            public void park(long nanos) {
                if (nanos == Waiters.FOREVER) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, nanos);
                }
            }

            @Override
            public void unpark() {
                LockSupport.unpark(thread);
            }
        };
    }
}
