package dev.pool.core.testing;

import java.util.concurrent.CountDownLatch;

/** A task that holds its thread until it is opened. */
public final class Gate implements Runnable {
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch opened = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);
    private final boolean stubborn;
    private volatile Thread thread;

    /** An interrupt is recorded, and ends the task unless it is {@code stubborn}. */
    public Gate(boolean stubborn) {
        this.stubborn = stubborn;
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        entered.countDown();
        do {
            try {
                opened.await();
                return;
            } catch (InterruptedException e) {
                interrupted.countDown();
            }
        } while (stubborn);
    }

    /** For the methods that take only a {@code Callable}. */
    public String call() {
        run();
        return "opened";
    }

    public void open() {
        opened.countDown();
    }

    public Gate awaitEntered() {
        Waits.await(entered);
        return this;
    }

    public void awaitInterrupt() {
        Waits.await(interrupted);
    }

    public boolean wasEntered() {
        return entered.getCount() == 0;
    }

    public boolean wasInterrupted() {
        return interrupted.getCount() == 0;
    }

    public Thread thread() {
        return awaitEntered().thread;
    }
}
