package dev.pool.core.scale;

import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static dev.pool.core.testing.Waits.soon;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.internal.queue.Spin;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.Invariants;
import dev.pool.core.testing.Log;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The programs behind {@link ScaleTest}. Each prints what it measured, and fails with an exit code. */
final class ScaleScenarios {
    private static final long MEGABYTE = 1 << 20;

    private ScaleScenarios() {}

    public static void main(String[] arguments) {
        Log.silence();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        int size = Integer.parseInt(arguments[1]);
        switch (arguments[0]) {
            case "overload" -> overload(size);
            case "backlog" -> backlog(size);
            case "keys" -> keys(size);
            case "timeouts" -> timeouts(size);
            case "spinning" -> assertThat(new Spin().isWorthTrying()).isEqualTo(size > 1);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** As the collector left the heap. Its present use would count each whole buffer that a thread has since begun. */
    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
    }

    private static void end(PoolExecutor pool) {
        pool.shutdownNow();
        Invariants.check(pool);
    }

    private static void overload(int seconds) {
        PoolExecutor pool = PoolExecutor.builder("overload").build();
        while (pool.snapshot().count(REJECTED) == 0) {
            flood(pool);
        }
        long whenFull = liveBytes();
        long most = whenFull;
        for (long start = System.nanoTime(); System.nanoTime() - start < SECONDS.toNanos(seconds); ) {
            flood(pool);
            most = Math.max(most, liveBytes());
        }
        PoolSnapshot last = pool.snapshot();
        System.out.printf(
                "overload: %s; %d KB live when full, %d KB at most%n", last.outcomes(), whenFull >> 10, most >> 10);
        assertThat(last.count(SUCCEEDED)).isPositive();
        assertThat(most).isLessThan(whenFull + 4 * MEGABYTE);
        end(pool);
    }

    private static void flood(PoolExecutor pool) {
        IntStream.range(0, 40_000).parallel().forEach(i -> {
            byte[] payload = new byte[1024];
            try {
                pool.submit(() -> LockSupport.parkNanos(payload, 10_000_000));
            } catch (RejectedExecutionException expected) {
                // The pool has counted it.
            }
        });
    }

    private static void backlog(int tasks) {
        TaskOptions keyed = TaskOptions.NONE.withKey("key");
        linear("drain", tasks, count -> drain(QueueType.FIFO, count));
        linear("cancel", tasks, count -> cancel(QueueType.FIFO, TaskOptions.NONE, count));
        linear("drain by priority", tasks / 5, count -> drain(QueueType.PRIORITY, count));
        linear("cancel by priority", tasks / 5, count -> cancel(QueueType.PRIORITY, TaskOptions.NONE, count));
        linear("cancel behind a key", tasks / 5, count -> cancel(QueueType.FIFO, keyed, count));
        behindAStuckTask(QueueType.FIFO, keyed, (pool, gate) -> churnBesideAHeldTask(pool, keyed, tasks));
        linear(
                "drainTo behind a key",
                tasks / 5,
                count -> behindAStuckTask(QueueType.FIFO, keyed, (pool, gate) -> {
                    IntStream.range(0, count).forEach(i -> pool.execute(keyed, () -> {}));
                    return processorTime(() -> assertThat(pool.getQueue().drainTo(new ArrayList<>()))
                            .isEqualTo(count));
                }));
    }

    /** Ten times the tasks would cost a hundred times as much if the work were quadratic. */
    static void linear(String what, int tasks, IntToLongFunction cost) {
        long tenth = cost.applyAsLong(tasks / 10);
        long whole = cost.applyAsLong(tasks);
        System.out.printf(
                "%s: %d ms for %,d tasks, %d ms for a tenth%n", what, whole / 1_000_000, tasks, tenth / 1_000_000);
        assertThat(whole).as(what).isLessThan(40 * tenth + MILLISECONDS.toNanos(100));
    }

    /** A thread's own processor time leaves out the collector and the rest of the machine. */
    private static long processorTime() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static long processorTime(Runnable work) {
        long start = processorTime();
        work.run();
        return processorTime() - start;
    }

    private static long drain(QueueType type, int tasks) {
        return behindAStuckTask(type, TaskOptions.NONE, (pool, gate) -> {
            IntStream.range(0, tasks).forEach(i -> pool.execute(() -> {}));
            Future<Long> workersTime = pool.submit(() -> processorTime());
            gate.open();
            return resultOf(workersTime);
        });
    }

    /** Newest first, which is the worst order for a search from the head. */
    private static long cancel(QueueType type, TaskOptions options, int tasks) {
        return behindAStuckTask(type, options, (pool, gate) -> {
            ArrayDeque<Future<?>> futures = new ArrayDeque<>();
            IntStream.range(0, tasks).forEach(i -> futures.push(pool.submit(options, () -> i)));
            return processorTime(() -> futures.forEach(future -> future.cancel(false)));
        });
    }

    /** A task that waits for its key must not keep all later slots alive. */
    private static long churnBesideAHeldTask(PoolExecutor pool, TaskOptions keyed, int tasks) {
        long before = liveBytes();
        IntStream.range(0, 300).forEach(i -> pool.submit(() -> i).cancel(false));
        Future<?> first = pool.submit(() -> 1);
        IntStream.range(0, 300).forEach(i -> pool.submit(() -> i).cancel(false));
        Future<?> held = pool.submit(keyed, () -> 1);
        assertThat((Object) pool.getQueue().peek()).isSameAs(first);

        IntStream.range(0, tasks).forEach(i -> pool.submit(() -> i).cancel(false));

        long kept = liveBytes() - before;
        assertThat(kept).isLessThan(MEGABYTE);
        first.cancel(false);
        held.cancel(false);
        return kept;
    }

    /** The work must leave the queue empty, and its memory free while the pool still runs. */
    static long behindAStuckTask(QueueType type, TaskOptions options, BiFunction<PoolExecutor, Gate, Long> work) {
        PoolExecutor pool = PoolExecutor.builder("backlog")
                .coreSize(1)
                .queueType(type)
                .queueCapacity(Integer.MAX_VALUE)
                .build();
        Gate gate = new Gate(false);
        pool.execute(options, gate);
        gate.awaitEntered();
        long before = liveBytes();
        long cost = work.apply(pool, gate);
        assertThat(pool.getQueue().size()).isZero();
        assertThat(liveBytes() - before).as("bytes that did not come back").isLessThan(MEGABYTE);
        end(pool);
        return cost;
    }

    private static void keys(int count) {
        PoolExecutor pool = PoolExecutor.builder("keys")
                .coreSize(2)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .build();
        assertThat(resultOf(pool.submit(TaskOptions.NONE.withKey("first"), () -> 1)))
                .isOne();
        long before = liveBytes();

        IntStream.range(0, count).forEach(key -> pool.execute(TaskOptions.NONE.withKey(key), () -> {}));

        assertThat(soon(Internals.of(pool)::isIdle)).isTrue();
        long kept = liveBytes() - before;
        System.out.printf("keys: %,d distinct ones left %d KB%n", count, kept >> 10);
        assertThat(kept).isLessThan(MEGABYTE);
        assertThat(pool.snapshot().count(SUCCEEDED)).isEqualTo(count + 1L);
        end(pool);
    }

    /** The last task waits until its alarm has reached the timer, which must then find out that it was cancelled. */
    private static void timeouts(int count) {
        PoolExecutor pool = PoolExecutor.builder("timeouts")
                .coreSize(2)
                .queueTimeout(Duration.ofDays(1))
                .runTimeout(Duration.ofDays(1))
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .build();
        resultOf(pool.submit(() -> 1));
        long before = liveBytes();

        IntStream.range(0, count).forEach(i -> pool.execute(TaskOptions.named("timed"), () -> {}));
        resultOf(pool.submit(() -> LockSupport.parkNanos(MILLISECONDS.toNanos(300))));

        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("pool-timer-")));
        long kept = liveBytes() - before;
        System.out.printf("timeouts: %,d tasks that met them left %d KB%n", count, kept >> 10);
        assertThat(kept).isLessThan(MEGABYTE);
        end(pool);
    }
}
