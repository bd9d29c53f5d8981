package dev.pool.core.internal.engine;

import static dev.pool.core.testing.Waits.awaitParked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GrowthTest extends PoolFixture {
    private List<Gate> burst(PoolExecutor pool, int tasks) {
        List<Gate> gates = Stream.generate(this::gate).limit(tasks).toList();
        gates.forEach(pool::execute);
        return gates;
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void threadsFirstServesABurstThatSawOneIdleThread(QueueType type) {
        PoolExecutor pool = build(sized(1, 6).queueType(type));
        awaitParked(resultOf(pool.submit(Thread::currentThread)));

        burst(pool, 6).forEach(Gate::awaitEntered);
        pool.execute(NOTHING);

        assertThat(pool.getPoolSize()).isEqualTo(6);
        assertThat(pool.getQueue()).containsExactly(NOTHING);
    }

    @Test
    void threadsFirstPrefersAnIdleThreadToANewOne() {
        PoolExecutor pool = build(sized(1, 6));

        for (int i = 0; i < 10; i++) {
            awaitParked(resultOf(pool.submit(Thread::currentThread)));
        }

        assertThat(pool.getLargestPoolSize()).isOne();
    }

    @Test
    void switchingToThreadsFirstStartsThreadsForWaitingTasks() {
        PoolExecutor pool = build(sized(1, 4).growth(Growth.QUEUE_FIRST));
        List<Gate> gates = burst(pool, 4);
        assertThat(pool.getPoolSize()).isOne();

        retune(pool, Setting.GROWTH, Growth.THREADS_FIRST);

        gates.forEach(Gate::awaitEntered);
    }

    @Test
    void coreAndMaxMoveTogetherInEitherDirection() {
        PoolExecutor pool = build(sized(1, 1));
        List<Gate> gates = burst(pool, 4);

        pool.retune(now -> now.with(Map.of(Setting.CORE_SIZE, 4, Setting.MAX_SIZE, 4)));
        gates.forEach(Gate::awaitEntered);
        pool.retune(now -> now.with(Map.of(Setting.CORE_SIZE, 2, Setting.MAX_SIZE, 2)));
        gates.forEach(Gate::open);

        eventually(() -> assertThat(pool.getPoolSize()).isEqualTo(2));
    }

    @Test
    void aRefusedChangeAppliesNoneOfItsParts() {
        PoolExecutor pool = build(sized(1, 2).queueCapacity(5));
        PoolSettings before = pool.settings();

        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(
                        () -> pool.retune(now -> now.with(Map.of(Setting.QUEUE_CAPACITY, 9, Setting.CORE_SIZE, 3))));

        assertThat(pool.settings()).isEqualTo(before);
        assertThat(pool.getQueue().remainingCapacity()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY"})
    void aShrunkQueueDropsNothingAndAGrownOneAdmitsMore(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type).queueCapacity(2));
        Gate gate = occupy(pool);
        pool.execute(note(1));
        pool.execute(note(2));

        retune(pool, Setting.QUEUE_CAPACITY, 1);
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(note("refused")));
        retune(pool, Setting.QUEUE_CAPACITY, 3);
        pool.execute(note(3));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly(1, 2, 3);
    }

    @Test
    void aTargetMovesTheSizeWithinTheSettingsAndLeavesThemAlone() {
        PoolExecutor pool = build(sized(1, 4).queueCapacity(10));
        Engine engine = Internals.of(pool).engine();
        List<Gate> gates = Stream.generate(this::gate).limit(6).toList();
        gates.forEach(pool::execute);

        engine.limitTo(3);
        eventually(() -> assertThat(pool.getActiveCount()).isEqualTo(3));
        engine.limitTo(100);
        eventually(() -> assertThat(pool.getActiveCount()).isEqualTo(4));
        engine.limitTo(2);
        gates.subList(0, 4).forEach(Gate::open);

        eventually(() -> assertThat(pool.getPoolSize()).isEqualTo(2));
        assertThat(gates).noneMatch(Gate::wasInterrupted);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(4);
    }
}
