package dev.pool.core.internal.engine;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pool.core.PoolExecutor;
import dev.pool.core.stats.RunState;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(PoolFixture.Kind.class)
class ShutdownTest extends PoolFixture {
    @Parameter
    Kind kind;

    @Test
    void shutdownFinishesQueuedWorkAndInterruptsNothing() throws InterruptedException {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate gate = occupy(pool);
        Future<Boolean> queued = pool.submit(Thread::interrupted);

        pool.shutdown();

        assertThat(pool.runState()).isEqualTo(RunState.SHUTDOWN);
        assertThat(List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()))
                .containsExactly(true, true, false);
        assertThat(pool.awaitTermination(1, MILLISECONDS)).isFalse();
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(NOTHING));
        gate.open();
        awaitTerminated(pool);
        assertThat(resultOf(queued)).isFalse();
        assertThat(gate.wasInterrupted()).isFalse();
        assertThat(List.of(pool.isShutdown(), pool.isTerminating(), pool.isTerminated()))
                .containsExactly(true, false, true);
    }

    @Test
    void shutdownNowInterruptsAndReturnsWhatNeverStarted() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate gate = stubbornGate();
        pool.execute(gate);
        gate.awaitEntered();
        Runnable plain = note("plain");
        pool.execute(plain);
        Future<?> future = pool.submit(note("future"));

        assertThat(pool.shutdownNow()).containsExactly(plain, (Runnable) future);

        gate.awaitInterrupt();
        pool.shutdown();
        assertThat(pool.runState()).isEqualTo(RunState.STOP);
        gate.open();
        awaitTerminated(pool);
        assertThat(events).isEmpty();
        assertThat(future).isNotDone();
    }

    @Test
    void aFutureFromShutdownNowCanBeRunOrCancelledOrGivenToAnotherPool() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        occupy(pool);
        List<Future<String>> futures = Stream.of("run", "cancel", "move")
                .map(text -> pool.submit(() -> text))
                .toList();

        List<Runnable> unstarted = pool.shutdownNow();
        unstarted.get(0).run();
        futures.get(1).cancel(false);
        unstarted.get(1).run();
        pool(Kind.BUILT, 1, 1, 1).execute(unstarted.get(2));

        assertThat(resultOf(futures.get(0))).isEqualTo("run");
        assertThat(futures.get(1)).isCancelled();
        assertThat(resultOf(futures.get(2))).isEqualTo("move");
    }

    @Test
    void aTaskThatHasNotYetStartedOnItsNewThreadStillGetsTheInterrupt() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate beforeTheLoop = gate();
        pool.setThreadFactory(body -> new Thread(() -> {
            beforeTheLoop.run();
            body.run();
        }));
        Future<Boolean> interrupted = pool.submit(Thread::interrupted);

        assertThat(pool.shutdownNow()).isEmpty();

        assertThat(resultOf(interrupted)).isTrue();
    }

    @Test
    void idleThreadsEnd() {
        PoolExecutor pool = pool(kind, 4, 4, 10);
        pool.prestartAllCoreThreads();
        Thread worker = resultOf(pool.submit(Thread::currentThread));

        finish(pool);

        eventually(() -> assertThat(worker.isAlive()).isFalse());
        assertThat(pool.prestartCoreThread()).isFalse();
    }

    @Test
    void aTaskMayShutDownItsOwnPool() {
        PoolExecutor pool = pool(kind, 1, 1, 10);

        Future<Boolean> interrupted = pool.submit(() -> {
            pool.shutdown();
            return Thread.interrupted();
        });

        assertThat(resultOf(interrupted)).isFalse();
    }

    @Test
    void queuedWorkIsFinishedEvenIfEachTaskKillsItsThread() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate gate = occupy(pool);
        IntStream.range(0, 3).forEach(id -> pool.execute(this::explode));

        pool.shutdown();
        gate.open();

        eventually(() -> assertThat(uncaught).hasSize(3));
    }

    @Test
    void awaitTerminationWakesAtTheEndAndCanBeInterrupted() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Future<Boolean> waiter = blocked(() -> pool.awaitTermination(1, HOURS));

        Thread.currentThread().interrupt();
        assertThatExceptionOfType(InterruptedException.class).isThrownBy(() -> pool.awaitTermination(1, HOURS));
        pool.shutdown();

        assertThat(resultOf(waiter)).isTrue();
    }
}
