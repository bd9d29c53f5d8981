package dev.pool.core.internal.pool;

import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.ThreadTarget;
import dev.pool.core.stats.ThreadTarget.Limit;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An adaptive pool on real threads. How well it chooses is for the simulation and the benchmarks to show. */
class AdaptiveTest extends PoolFixture {
    private static final int DEPTH = 60;

    private volatile boolean loaded = true;

    private void remoteCall() {
        if (loaded) {
            LockSupport.parkNanos(5_000_000);
        }
    }

    @AfterEach
    void endTheLoad() {
        loaded = false;
    }

    private PoolBuilder adaptive() {
        return builder().growth(Growth.ADAPTIVE);
    }

    private static ThreadTarget target(PoolExecutor pool) {
        return pool.snapshot().target();
    }

    private void backUp(PoolExecutor pool, IntFunction<TaskOptions> options) {
        for (int i = 0; i < 50_000; i++) {
            pool.execute(options.apply(i), this::remoteCall);
        }
    }

    private static void awaitMaximum(PoolExecutor pool) {
        int max = pool.getMaximumPoolSize();
        eventually(() -> assertThat(target(pool))
                .isEqualTo(new ThreadTarget(max, Limit.MAX_SIZE, "Holding at " + max + ": max-size allows no more.")));
        assertThat(pool.getLargestPoolSize()).isGreaterThanOrEqualTo(max);
    }

    @Test
    void theSizesDefaultToOneAnd256() {
        PoolExecutor pool = build(adaptive());
        assertThat(pool.getCorePoolSize()).isOne();
        assertThat(pool.getMaximumPoolSize()).isEqualTo(256);
        assertThat(adaptive().coreSize(20).settings().maxSize()).isEqualTo(256);
        assertThat(adaptive().maxSize(20).settings().coreSize()).isOne();
        assertThat(target(build(builder()))).isNull();
    }

    @Test
    void aPoolWithNoQueueIsRefused() {
        Stream.of(adaptive().queueCapacity(0), adaptive().queue(new SynchronousQueue<>()))
                .forEach(builder -> assertThatExceptionOfType(InvalidSettingException.class)
                        .isThrownBy(builder::build)
                        .withMessageContainingAll(name, "growth", "adaptive", "threads-first"));
    }

    @Test
    void growsToTheMaximumOnRemoteCallsAndChangesNoSetting() {
        PoolExecutor pool = build(adaptive().maxSize(16));
        PoolSettings before = pool.settings();
        backUp(pool, number -> TaskOptions.NONE);

        awaitMaximum(pool);
        assertThat(pool.getLargestPoolSize()).isEqualTo(16);
        assertThat(pool.settings()).isEqualTo(before);
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void growsOnVirtualThreads() {
        assertThat(adaptive().virtualThreads(true).settings().maxSize()).isEqualTo(10_000);
        PoolExecutor pool = build(adaptive().virtualThreads(true).maxSize(16));
        backUp(pool, number -> TaskOptions.NONE);
        awaitMaximum(pool);
    }

    @Test
    void growsWithPriorities() {
        PoolExecutor pool = build(adaptive().maxSize(16).queueType(QueueType.PRIORITY));
        backUp(pool, number -> TaskOptions.NONE.withPriority(number % 3));
        awaitMaximum(pool);
    }

    @Test
    void growsWithKeysButNotForTasksThatWaitForTheirKey() {
        PoolExecutor pool = build(adaptive());
        backUp(pool, number -> TaskOptions.NONE.withKey(number % 6));

        eventually(() -> assertThat(pool.getActiveCount()).isEqualTo(6));
        long completed = pool.getCompletedTaskCount();
        eventually(() -> assertThat(pool.getCompletedTaskCount()).isGreaterThan(completed + 300));
        assertThat(target(pool).threads()).isBetween(6, 12);
    }

    @ParameterizedTest
    @EnumSource
    void growsBehindAFullQueueUnderEveryPolicy(RejectionPolicy policy) throws InterruptedException {
        PoolExecutor pool = build(adaptive().maxSize(8).queueCapacity(64).rejectionPolicy(policy));
        Thread producer = threads.newThread(() -> {
            while (loaded) {
                for (int i = 0; i < 32; i++) {
                    try {
                        pool.execute(this::remoteCall);
                    } catch (RejectedExecutionException full) {
                        break;
                    }
                }
                LockSupport.parkNanos(1_000_000);
            }
        });
        producer.start();
        try {
            awaitMaximum(pool);
        } finally {
            loaded = false;
            producer.join();
        }
    }

    @Test
    void aFullQueueStartsNoThreadPastTheTarget() {
        PoolExecutor pool = build(adaptive().queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD));
        Gate gate = gate();
        IntStream.range(0, 100).forEach(number -> pool.execute(gate));
        assertThat(pool.getPoolSize()).isLessThan(10);
    }

    @Test
    void isSwitchedOnAndOffLiveAndSizesThatWereNeverSetFollow() {
        PoolExecutor pool = build(builder().maxSize(24).growth(Growth.QUEUE_FIRST));
        PoolSettings fixed = pool.settings();
        backUp(pool, number -> TaskOptions.NONE);

        retune(pool, Setting.GROWTH, Growth.ADAPTIVE);
        assertThat(pool.getCorePoolSize()).isOne();
        assertThat(pool.getMaximumPoolSize()).isEqualTo(24);
        awaitMaximum(pool);

        retune(pool, Setting.GROWTH, Growth.QUEUE_FIRST);
        assertThat(pool.settings()).isEqualTo(fixed);
        assertThat(target(pool)).isNull();
    }

    @Test
    void aSizeNamedInTheSameChangeIsKept() {
        PoolExecutor pool = build(builder());
        pool.retune(now -> now.with(Map.of(Setting.GROWTH, Growth.ADAPTIVE, Setting.MAX_SIZE, 8)));
        assertThat(pool.getMaximumPoolSize()).isEqualTo(8);
    }

    @Test
    void followsNewLimitsAndShrinksWithoutInterrupting() {
        PoolExecutor pool = build(adaptive().coreSize(4));
        List<Gate> gates = Stream.generate(() -> occupy(pool)).limit(4).toList();
        assertThat(target(pool).threads()).isEqualTo(4);

        pool.retune(now -> now.with(Map.of(Setting.CORE_SIZE, 1, Setting.MAX_SIZE, 1)));
        assertThat(target(pool).threads()).isOne();
        gates.forEach(Gate::open);
        eventually(() -> assertThat(pool.getPoolSize()).isOne());
        assertThat(gates).noneMatch(Gate::wasInterrupted);
    }

    @Test
    void blockedWorkersAreMadeUpForOneAtATime() {
        PoolExecutor pool = build(adaptive());
        Gate deadDependency = gate();
        IntStream.range(0, 300).forEach(number -> pool.execute(deadDependency));

        eventually(() -> assertThat(pool.getActiveCount()).isGreaterThanOrEqualTo(4));
        assertThat(pool.getPoolSize()).isLessThan(12);
        assertThat(target(pool).reason()).isEqualTo("Adding one thread at a time: no task is finishing.");
    }

    @Test
    void endlessTasksTakeNoPlaceFromTheRest() {
        PoolExecutor pool = build(adaptive());
        Gate loop = gate();
        IntStream.range(0, DEPTH).forEach(number -> pool.execute(TaskOptions.NONE.endless(), loop));

        assertThat(resultOf(pool.submit(() -> "ran"))).isEqualTo("ran");
        eventually(() -> assertThat(pool.getActiveCount()).isEqualTo(DEPTH));
    }

    enum Nesting {
        GET,
        INVOKE_ALL,
        INVOKE_ANY,
        ALL_OF
    }

    /** At the two threads a second that any blocked pool gets, this depth would outlast the wait. */
    @ParameterizedTest
    @EnumSource
    void nestedWaitsFinish(Nesting nesting) {
        PoolExecutor pool = build(adaptive());
        assertThat(resultOf(pool.submit(nested(pool, nesting, DEPTH)))).isEqualTo(DEPTH);
        eventually(() ->
                assertThat(pool.getPoolSize()).isLessThanOrEqualTo(target(pool).threads()));
    }

    private static Callable<Integer> nested(PoolExecutor pool, Nesting nesting, int depth) {
        if (depth == 0) {
            return () -> 0;
        }
        Callable<Integer> child = nested(pool, nesting, depth - 1);
        return () -> 1
                + switch (nesting) {
                    case GET -> pool.submit(child).get();
                    case INVOKE_ALL -> pool.invokeAll(List.of(child)).get(0).get();
                    case INVOKE_ANY -> pool.invokeAny(List.of(child));
                    case ALL_OF -> {
                        CompletableFuture<Integer> future = pool.submitCompletable(TaskOptions.NONE, child);
                        CompletableFuture.allOf(future, CompletableFuture.completedFuture(0))
                                .join();
                        yield future.join();
                    }
                };
    }

    @Test
    void nestedWaitsStopAtTheMaximum() {
        PoolExecutor pool = build(adaptive().maxSize(5));
        var outermost = pool.submit(nested(pool, Nesting.GET, 8));
        eventually(() -> assertThat(pool.snapshot().running()).hasSize(5).allMatch(task -> task.awaits() != null));
        assertThat(pool.getLargestPoolSize()).isEqualTo(5);

        retune(pool, Setting.MAX_SIZE, 9);
        assertThat(resultOf(outermost)).isEqualTo(8);
    }

    @Test
    void idleThreadsRetireAndTheNextBurstStartsFromWhatWasLearnt() {
        PoolExecutor pool = build(adaptive().maxSize(16).keepAlive(Duration.ofMillis(10)));
        CountDownLatch started = new CountDownLatch(8);
        backUp(pool, number -> TaskOptions.NONE);
        awaitMaximum(pool);
        pool.getQueue().clear();
        eventually(() -> assertThat(pool.getPoolSize()).isZero());

        assertThat(target(pool).threads()).isGreaterThanOrEqualTo(8);
        Gate gate = gate();
        IntStream.range(0, 8)
                .forEach(number -> pool.execute(() -> {
                    started.countDown();
                    gate.run();
                }));
        Waits.await(started);
        assertThat(target(pool).limit()).isEqualTo(Limit.NONE);
    }

    /** A pending tick would keep it reachable from the timer. */
    @Test
    void anIdlePoolHasNoTickPending() {
        PoolExecutor pool = adaptive().keepAlive(Duration.ofMillis(10)).build();
        resultOf(pool.submit(this::remoteCall));
        WeakReference<Object> engine = new WeakReference<>(Internals.of(pool).engine());
        pool = null;
        Waits.awaitCollected(engine);
    }

    @Test
    void aRejectionBelowTheMaximumDoesNotAdviseRaisingIt() {
        PoolExecutor pool = build(builder().growth(Growth.ADAPTIVE).queueCapacity(1));
        Gate gate = gate();

        assertThatThrownBy(() -> {
                    while (true) {
                        pool.execute(gate);
                    }
                })
                .hasMessageContaining("Raise core-size or queue-capacity");
    }
}
