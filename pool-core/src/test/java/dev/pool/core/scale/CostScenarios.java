package dev.pool.core.scale;

import static dev.pool.core.scale.ScaleScenarios.linear;
import static dev.pool.core.scale.ScaleScenarios.processorTime;
import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.Outcome;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.Invariants;
import dev.pool.core.testing.Log;
import dev.pool.core.testing.PoolFixture;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Operations that hold a lock or touch every task, each at a size and at a tenth of it. */
final class CostScenarios {
    private static final Runnable NOTHING = PoolFixture.NOTHING;
    private static final TaskOptions KEYED = TaskOptions.NONE.withKey("key");

    /** Equal hashes, and no order. */
    private record Colliding(int id) {
        @Override
        public int hashCode() {
            return 0;
        }
    }

    private CostScenarios() {}

    public static void main(String[] arguments) {
        Log.silence();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        linear(
                "discard-oldest among held tasks",
                200_000,
                count -> whileHeld(count, pool -> {
                    IntStream.range(0, count).forEach(i -> pool.execute(KEYED, NOTHING));
                    assertThat(pool.snapshot().count(Outcome.DISCARDED)).isEqualTo(count);
                }));
        linear(
                "removing every other held task",
                200_000,
                count -> whileHeld(count, pool -> {
                    AtomicInteger seen = new AtomicInteger();
                    pool.getQueue().removeIf(task -> seen.incrementAndGet() % 2 == 0);
                    assertThat(pool.getQueue().size()).isEqualTo(count / 2);
                }));
        linear("shutdownNow with held tasks", 200_000, count -> whileHeld(count, PoolExecutor::shutdownNow));
        linear(
                "a look at keys of equal hash",
                100_000,
                count -> stuck(builder(count), pool -> {
                    IntStream.range(0, count).forEach(i -> pool.execute(KEYED.withKey(new Colliding(i)), NOTHING));
                    assertThat(pool.getQueue().toArray()).hasSize(count);
                    assertThat(pool.snapshot().queued()).isEqualTo(count);
                }));
        linear(
                "growing past keys of equal hash",
                100_000,
                count -> stuck(builder(count).maxSize(2), pool -> {
                    IntStream.rangeClosed(0, count)
                            .forEach(i -> pool.execute(KEYED.withKey((long) i << 32 | i), NOTHING));
                    assertThat(pool.getLargestPoolSize()).isEqualTo(2);
                }));
        linear("snapshots of as many priorities", 1_000_000, CostScenarios::snapshotsOfPriorities);
        linear(
                "invokeAll's timeout on a linked queue",
                200_000,
                count -> stuck(builder(count).queueType(QueueType.LINKED), pool -> timeOut(pool, count)));
        linear(
                "a forced shutdown of as many workers",
                5_000,
                count -> shutdown(count, PoolExecutor::shutdownNowAndCancel));
        linear("a shutdown of as many workers", 5_000, count -> shutdown(count, PoolExecutor::shutdown));
    }

    private static PoolBuilder builder(int capacity) {
        return PoolExecutor.builder("costs").coreSize(1).queueCapacity(capacity);
    }

    private static long stuck(PoolBuilder builder, Consumer<PoolExecutor> work) {
        return stuck(builder, pool -> {}, work);
    }

    /** One thread is held by a task with the key. */
    private static long stuck(PoolBuilder builder, Consumer<PoolExecutor> prepare, Consumer<PoolExecutor> work) {
        PoolExecutor pool = builder.build();
        Gate gate = new Gate(false);
        pool.execute(pool.settings().queueType() == QueueType.FIFO ? KEYED : TaskOptions.NONE, gate);
        gate.awaitEntered();
        prepare.accept(pool);
        long cost = processorTime(() -> work.accept(pool));
        pool.shutdownNow();
        Invariants.check(pool);
        return cost;
    }

    /** A second worker has set the whole queue aside, and is then held too. */
    private static long whileHeld(int count, Consumer<PoolExecutor> work) {
        PoolBuilder builder = builder(count + 1).coreSize(2).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST);
        Consumer<PoolExecutor> hold = pool -> {
            IntStream.range(0, count).forEach(i -> pool.execute(KEYED, NOTHING));
            Gate second = new Gate(false);
            pool.execute(second);
            second.awaitEntered();
            pool.retune(now -> now.with(Map.of(Setting.QUEUE_CAPACITY, count)));
        };
        return stuck(builder, hold, work);
    }

    private static long snapshotsOfPriorities(int count) {
        Consumer<PoolExecutor> fill = pool -> {
            IntStream.range(0, count).forEach(i -> pool.execute(TaskOptions.NONE.withPriority(i), NOTHING));
            assertThat(pool.getQueue().peek()).isNotNull();
        };
        return stuck(
                builder(count).queueType(QueueType.PRIORITY),
                fill,
                pool -> IntStream.range(0, count / 1000)
                        .forEach(i ->
                                assertThat(pool.snapshot().oldestWaitNanos()).isPositive()));
    }

    private static void timeOut(PoolExecutor pool, int count) {
        try {
            assertThat(pool.invokeAll(Collections.<Callable<Integer>>nCopies(count, () -> 1), 1, SECONDS))
                    .allMatch(Future::isCancelled);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** The workers do most of the work of ending, so this is the time of the whole process. */
    private static long shutdown(int workers, Consumer<PoolExecutor> how) {
        PoolExecutor pool = builder(1).coreSize(workers).build();
        Gate gate = new Gate(false);
        IntStream.range(0, workers).forEach(i -> pool.submit(gate));
        eventually(() -> assertThat(pool.snapshot().running().size()).isEqualTo(workers));
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long start = system.getProcessCpuTime();
        how.accept(pool);
        gate.open();
        awaitTerminated(pool);
        long cost = system.getProcessCpuTime() - start;
        Invariants.check(pool);
        return cost;
    }
}
