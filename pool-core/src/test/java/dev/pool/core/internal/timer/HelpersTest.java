package dev.pool.core.internal.timer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HelpersTest {
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Throwable> reported = new CopyOnWriteArrayList<>();
    private final AtomicInteger startsToFail = new AtomicInteger();

    private Helpers helpers(int mostThreads) {
        return new Helpers(
                body -> {
                    if (startsToFail.getAndDecrement() > 0) {
                        throw new OutOfMemoryError("pretended");
                    }
                    Thread thread = new Thread(body);
                    thread.setDaemon(true);
                    thread.setUncaughtExceptionHandler((where, failure) -> reported.add(failure));
                    threads.add(thread);
                    return thread;
                },
                mostThreads);
    }

    @Test
    void runsJobsInOrderAndOutlivesOneThatThrowsOrInterrupts() throws Exception {
        Helpers helpers = helpers(1);
        assertThat(threads).isEmpty();
        List<Integer> ran = new CopyOnWriteArrayList<>();
        Error failure = new StackOverflowError();
        helpers.execute(() -> {
            Thread.currentThread().interrupt();
            throw failure;
        });
        IntStream.range(0, 100).forEach(i -> helpers.execute(() -> ran.add(Thread.interrupted() ? -1 : i)));
        CompletableFuture.runAsync(() -> {}, helpers).get(20, SECONDS);
        assertThat(ran).isEqualTo(IntStream.range(0, 100).boxed().toList());
        assertThat(reported).containsExactly(failure);
    }

    @Test
    void blockedJobsGetThreadsUpToTheBoundAndAllEndAfterwards() throws Exception {
        Helpers helpers = helpers(5);
        Semaphore gate = new Semaphore(0);
        CountDownLatch finished = new CountDownLatch(20);
        for (int i = 0; i < 20; i++) {
            helpers.execute(() -> {
                gate.acquireUninterruptibly();
                finished.countDown();
            });
        }
        await().until(() -> gate.getQueueLength() >= 5);
        assertThat(threads).hasSize(5);
        gate.release(20);
        assertThat(finished.await(20, SECONDS)).isTrue();
        await().until(() -> threads.stream().noneMatch(Thread::isAlive));
        CompletableFuture.runAsync(() -> {}, helpers).get(20, SECONDS);
    }

    /** A thread that loses its processor looks blocked, so a busy machine may add a few. */
    @Test
    void aBurstOfQuickJobsTakesFewThreads() throws Exception {
        Helpers helpers = helpers(10_000);
        CountDownLatch finished = new CountDownLatch(10_000);
        for (int i = 0; i < 10_000; i++) {
            helpers.execute(finished::countDown);
        }
        assertThat(finished.await(20, SECONDS)).isTrue();
        assertThat(threads).hasSizeLessThan(10);
    }

    @Test
    void aJobWaitsUntilAThreadCanStart() throws Exception {
        startsToFail.set(3);
        CompletableFuture.runAsync(() -> {}, helpers(2)).get(20, SECONDS);
        assertThat(startsToFail.get()).isNegative();
    }
}
