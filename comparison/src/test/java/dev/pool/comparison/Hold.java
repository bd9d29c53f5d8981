package dev.pool.comparison;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/** Work that lasts until the test lets it end, and tells whether it was interrupted. */
final class Hold implements Runnable, AutoCloseable {
    private final CompletableFuture<Void> entered = new CompletableFuture<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private final CompletableFuture<Boolean> interrupted = new CompletableFuture<>();

    /** Occupies one of the executor's threads. */
    static Hold on(Executor executor) throws Exception {
        Hold hold = new Hold();
        executor.execute(hold);
        hold.awaitEntered();
        return hold;
    }

    /** Throws if it is interrupted, as a driver would. */
    @Override
    public void run() {
        entered.complete(null);
        try {
            released.await(30, SECONDS);
            interrupted.complete(false);
        } catch (InterruptedException e) {
            interrupted.complete(true);
            throw new IllegalStateException("interrupted", e);
        }
    }

    void awaitEntered() throws Exception {
        entered.get(20, SECONDS);
    }

    /** Waits for the work to end. */
    boolean wasInterrupted() throws Exception {
        return interrupted.get(20, SECONDS);
    }

    @Override
    public void close() {
        released.countDown();
    }
}
