package dev.pool.core.internal.engine;

import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlockPolicyTest extends PoolFixture {
    private final Gate gate = gate();

    private PoolExecutor full(QueueType type, Duration timeout) {
        return full(
                builder().queueType(type).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(timeout), gate);
    }

    /** Three submitters, each asleep. Their tasks hold a thread, so none of them makes room for another. */
    private List<Future<Future<?>>> submitters(PoolExecutor pool) {
        return Stream.generate(() -> Waits.<Future<?>>blocked(() -> pool.submit(gate)))
                .limit(3)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void waitsForRoom(QueueType type) {
        PoolExecutor pool = full(type, LONG);
        List<Future<Future<?>>> submitters = submitters(pool);

        gate.open();

        submitters.forEach(Waits::resultOf);
        assertOutcomes(pool, Map.of(SUCCEEDED, 5));
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void everySubmitterWakesOnShutdown(QueueType type) {
        PoolExecutor pool = full(type, LONG);
        List<Future<Future<?>>> submitters = submitters(pool);

        pool.shutdown();

        assertThat(submitters)
                .allSatisfy(submitter -> assertThat(failureOf(submitter)).hasMessageContaining("shut down"));
    }

    @ParameterizedTest
    @CsvSource({
        "FIFO, QUEUE_CAPACITY",
        "PRIORITY, QUEUE_CAPACITY",
        "FIFO, MAX_SIZE",
        "PRIORITY, MAX_SIZE",
        "ARRAY, MAX_SIZE"
    })
    void everySubmitterThatAResizeMakesRoomForWakes(QueueType type, Setting raised) {
        PoolExecutor pool = full(type, LONG);
        pool.getQueue().clear();
        pool.execute(gate);
        List<Future<Future<?>>> submitters = submitters(pool);

        retune(pool, raised, 4);

        submitters.forEach(Waits::resultOf);
    }

    @Test
    void aCancellationMakesRoom() {
        PoolExecutor pool = full(QueueType.FIFO, LONG);
        pool.getQueue().clear();
        Future<?> queued = pool.submit(NOTHING);
        Future<Future<?>> submitter = blocked(() -> pool.submit(NOTHING));

        queued.cancel(false);

        Future<?> admitted = resultOf(submitter);
        assertThat(pool.getQueue()).containsExactly((Runnable) admitted);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "ARRAY"})
    void rejectsAfterItsTimeout(QueueType type) {
        PoolExecutor pool = full(type, BRIEF);
        long start = System.nanoTime();

        assertThatExceptionOfType(RejectedExecutionException.class)
                .isThrownBy(() -> pool.execute(NOTHING))
                .withMessageContaining("block-timeout of 20ms");

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEF.toNanos());
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "ARRAY"})
    void anInterruptRejectsAndKeepsTheFlag(QueueType type) {
        PoolExecutor pool = full(type, LONG);

        Thread.currentThread().interrupt();
        assertThatExceptionOfType(RejectedExecutionException.class)
                .isThrownBy(() -> pool.execute(NOTHING))
                .withMessageContaining("interrupted");

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void rejectsAtOnceOnThePoolsOwnThread() {
        PoolExecutor pool = build(oneThread()
                .queueCapacity(0)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .blockTimeout(LONG));

        assertThat(failureOf(pool.submit(() -> pool.execute(NOTHING)))).hasMessageContaining("deadlock");
    }

    @Test
    void aWaiterThatCannotUseANewThreadDoesNotHideItFromTheNext() {
        PoolExecutor pool = full(QueueType.FIFO, LONG);
        blocked(() -> pool.getQueue().offer(NOTHING, 1, TimeUnit.HOURS));
        Gate second = gate();
        blocked(() -> pool.submit(second));

        retune(pool, Setting.MAX_SIZE, 4);

        second.awaitEntered();
    }

    @Test
    void aQueueThatThrowsDuringTheWaitLeavesTheTaskRejected() {
        PoolExecutor pool =
                build(oneThread().rejectionPolicy(RejectionPolicy.BLOCK).queue(new SynchronousQueue<>() {
                    @Override
                    public boolean offer(Runnable task, long timeout, TimeUnit unit) {
                        return explode();
                    }
                }));
        occupy(pool);

        assertThatThrownBy(() -> pool.execute(NOTHING)).isSameAs(boom);

        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aThreadThatDiesDoesNotWakeEverySubmitter(boolean keyed) {
        PoolExecutor pool = build(sized(1, keyed ? 2 : 1).queueCapacity(1).rejectionPolicy(RejectionPolicy.BLOCK));
        TaskOptions options = keyed ? TaskOptions.NONE.withKey("key") : TaskOptions.NONE;
        pool.execute(options, gate);
        pool.execute(options, NOTHING);
        int count = 200;
        List<Future<Long>> sleeps = Stream.generate(() -> Waits.blocked(() -> {
                    pool.execute(options, this::explode);
                    return timesThisThreadHasSlept();
                }))
                .limit(count)
                .toList();

        gate.open();

        assertThat(sleeps.stream().mapToLong(Waits::resultOf).sum()).isLessThan(10L * count);
    }

    @SuppressWarnings("deprecation")
    private static long timesThisThreadHasSlept() {
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(Thread.currentThread().getId())
                .getWaitedCount();
    }

    /** As on virtual threads, no worker waits. The only one retires just before the submitter makes its offer. */
    @Test
    void aWorkerThatRetiresUnderAWaitingSubmitterIsReplacedAtOnce() {
        @SuppressWarnings("serial")
        BlockingQueue<Runnable> noRoom = new SynchronousQueue<>() {
            @Override
            public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
                gate.open();
                gate.thread().join();
                boolean taken = super.offer(task, Waits.LIMIT.toSeconds(), TimeUnit.SECONDS);
                events.add(taken);
                return taken;
            }
        };
        PoolExecutor pool =
                build(sized(0, 1).keepAlive(Duration.ZERO).queue(noRoom).rejectionPolicy(RejectionPolicy.BLOCK));
        pool.execute(gate);

        pool.execute(NOTHING);

        assertThat(events).containsExactly(true);
    }
}
