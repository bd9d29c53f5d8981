package dev.pool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/** A task that holds its thread until the test lets it go. */
public final class Gate implements Runnable, AutoCloseable {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch open = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);

    /** Occupies one of the executor's threads. */
    public static Gate on(Executor executor) throws InterruptedException {
        Gate gate = new Gate();
        executor.execute(gate);
        gate.awaitEntered();
        return gate;
    }

    @Override
    public void run() {
        entered.countDown();
        try {
            open.await(60, SECONDS);
        } catch (InterruptedException e) {
            interrupted.countDown();
        }
    }

    public void awaitEntered() throws InterruptedException {
        assertThat(entered.await(20, SECONDS)).as("the task started").isTrue();
    }

    public void awaitInterrupted() throws InterruptedException {
        assertThat(interrupted.await(20, SECONDS))
                .as("the task was interrupted")
                .isTrue();
    }

    public void open() {
        open.countDown();
    }

    @Override
    public void close() {
        open();
    }
}
