package dev.pool.core.internal.timer;

import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.testing.Waits;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SpinLockTest {
    /** With its flag set it could not park, and on a virtual thread would never let the holder run. */
    @Test
    void anInterruptedThreadWaitsWithoutItsFlagAndThenGetsItBack() {
        SpinLock lock = new SpinLock();
        lock.lock();
        FutureTask<Boolean> waiter = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            lock.lock();
            return Thread.interrupted();
        });
        Thread thread = new Thread(waiter);
        thread.setDaemon(true);
        thread.start();

        Waits.awaitParked(thread);
        eventually(() -> assertThat(thread.isInterrupted()).isFalse());
        lock.unlock();

        assertThat(resultOf(waiter)).isTrue();
    }
}
