package dev.pool.core.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The ways in which tests wait. The limit is far above any real wait, so that only a hang reaches it. */
public final class Waits {
    public static final Duration LIMIT = Duration.ofSeconds(20);

    private Waits() {}

    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(LIMIT)
                .untilAsserted(assertion);
    }

    /** Polls finely, for tests that wait thousands of times. Returns false at the limit. */
    public static boolean soon(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                return false;
            }
            LockSupport.parkNanos(20_000);
        }
        return true;
    }

    public static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(LIMIT.toSeconds(), SECONDS))
                    .as("the latch opened")
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static <T> T resultOf(Future<T> future) {
        try {
            return future.get(LIMIT.toSeconds(), SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("The future gave no result", e);
        }
    }

    public static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(() -> future.get(LIMIT.toSeconds(), SECONDS));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    public static void awaitTerminated(ExecutorService pool) {
        try {
            assertThat(pool.awaitTermination(LIMIT.toSeconds(), SECONDS))
                    .as("%s terminated", pool)
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void finish(ExecutorService pool) {
        pool.shutdown();
        awaitTerminated(pool);
    }

    public static void awaitParked(Thread thread) {
        eventually(() -> assertThat(thread.getState()).isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
    }

    public static void awaitCollected(Reference<?> reference) {
        eventually(() -> {
            System.gc();
            assertThat(reference.refersTo(null)).as("collected").isTrue();
        });
    }

    /** Starts a call on a thread of its own, and returns once that thread sleeps. */
    public static <T> Future<T> blocked(Callable<T> call) {
        FutureTask<T> result = new FutureTask<>(call);
        Thread thread = new Thread(result);
        thread.setDaemon(true);
        thread.start();
        awaitParked(thread);
        return result;
    }
}
