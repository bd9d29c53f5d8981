package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CALLER_RAN;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolListener;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.Outcome;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CancellationTest extends PoolFixture {
    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void aQueuedTaskGivesUpItsSlotAndItsMemoryWhileEveryThreadIsStuck(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type).queueCapacity(1).queueTimeout(LONG));
        occupy(pool);
        List<Future<?>> kept = new ArrayList<>();
        WeakReference<Object> payload = submitHolding(task -> kept.add(pool.submit(task)));

        assertThat(kept.get(0).cancel(false)).isTrue();

        assertThat(pool.getQueue().remainingCapacity()).isOne();
        assertThat(pool.snapshot().count(CANCELLED)).isOne();
        awaitCollected(payload);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(kept.get(0)::get);
    }

    @Test
    void withInterruptOnCancelACompletableFuturesTaskIsInterruptedAndCountsAsRunningUntilItReturns() {
        PoolExecutor pool = build(oneThread().interruptOnCancel(true));
        Gate gate = stubbornGate();
        CompletableFuture<String> future = pool.submitCompletable(TaskOptions.NONE, gate::call);
        gate.awaitEntered();

        assertThat(future.cancel(true)).isTrue();

        gate.awaitInterrupt();
        assertThat(future).isCancelled();
        assertThat(pool.snapshot().running()).hasSize(1);
        assertOutcomes(pool, Map.of());
        gate.open();
        assertOutcomes(pool, Map.of(CANCELLED, 1));
    }

    @Test
    void cancelFalseLetsARunningTaskFinish() {
        PoolExecutor pool = build(oneThread());
        Gate gate = gate();
        Future<?> future = pool.submit(gate);
        gate.awaitEntered();

        assertThat(future.cancel(false)).isTrue();
        assertThat(future.cancel(true)).isFalse();
        gate.open();

        assertOutcomes(pool, Map.of(CANCELLED, 1));
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void aFinishedTaskCannotBeCancelled() {
        Future<String> future = build(oneThread()).submit(() -> "done");
        resultOf(future);

        assertThat(future.cancel(true)).isFalse();
        assertThat(resultOf(future)).isEqualTo("done");
    }

    @Test
    void aSlowInterruptNeverReachesTheNextTask() {
        Gate inInterrupt = gate();
        PoolExecutor pool = build(oneThread().threadFactory(body -> new Thread(body) {
            @Override
            public void interrupt() {
                inInterrupt.run();
                super.interrupt();
            }
        }));
        Gate first = gate();
        Gate next = gate();
        Future<?> future = pool.submit(first);
        pool.execute(next);
        first.awaitEntered();
        Future<Boolean> canceller = blocked(() -> future.cancel(true));

        first.open();
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(BRIEF)
                .during(BRIEF)
                .until(() -> !next.wasEntered());
        inInterrupt.open();

        assertThat(resultOf(canceller)).isTrue();
        next.awaitEntered().open();
        finish(pool);
        assertThat(next.wasInterrupted()).isFalse();
    }

    @Test
    void completingTheFutureFromOutsideCancelsTheTask() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        CompletableFuture<String> completed = pool.submitCompletable(TaskOptions.NONE, () -> "ran");
        CompletableFuture<String> timed = pool.submitCompletable(TaskOptions.NONE, () -> "ran");

        completed.complete("outside");

        assertThat(resultOf(completed)).isEqualTo("outside");
        assertThat(failureOf(timed.orTimeout(1, MILLISECONDS))).isInstanceOf(TimeoutException.class);
        assertThat(pool.getQueue()).isEmpty();
        assertOutcomes(pool, Map.of(CANCELLED, 2));
    }

    @Test
    void ofTwoRivalCompletionsOneWinsAndItsValueStands() {
        Gate counting = gate();
        PoolExecutor pool = build(oneThread().listener(new PoolListener() {
            @Override
            public void taskEnded(Runnable task, Outcome outcome) {
                counting.run();
            }
        }));
        occupy(pool);
        CompletableFuture<String> future = pool.submitCompletable(TaskOptions.NONE, () -> "ran");
        Future<Boolean> first = blocked(() -> future.complete("first"));

        boolean secondWon = future.complete("second");
        counting.open();

        assertThat(resultOf(first)).isNotEqualTo(secondWon);
        assertThat(resultOf(future)).isEqualTo(secondWon ? "second" : "first");
    }

    @Test
    void removingAFutureCancelsIt() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        Future<?> future = pool.submit(NOTHING);

        assertThat(pool.remove((Runnable) future)).isTrue();

        assertThat(future).isCancelled();
        assertOutcomes(pool, Map.of(CANCELLED, 1));
    }

    @Test
    void aQueuedFutureThatItsHolderRunsIsRunOnce() {
        PoolExecutor pool = build(oneThread());
        Gate gate = occupy(pool);
        Future<?> future = pool.submit(note("ran"));

        ((Runnable) future).run();
        gate.open();

        assertOutcomes(pool, Map.of(CALLER_RAN, 1, SUCCEEDED, 1));
        assertThat(events).containsExactly("ran");
    }

    @Test
    void aCallbackMayUseThePoolSinceNoLockIsHeld() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        TaskOptions keyed = TaskOptions.NONE.withKey("key");
        CompletableFuture<String> future = pool.submitCompletable(keyed, () -> "ran");
        CompletableFuture<Integer> seen =
                future.handle((result, failure) -> resultOf(CompletableFuture.supplyAsync(() -> {
                    pool.execute(keyed, NOTHING);
                    retune(pool, Setting.QUEUE_CAPACITY, 5);
                    return pool.snapshot().queued();
                })));

        future.cancel(false);

        assertThat(resultOf(seen)).isOne();
    }

    @Test
    void aForcedShutdownEndsEveryFutureAndSaysWhatWasLeft() {
        PoolExecutor pool = build(oneThread());
        Gate gate = stubbornGate();
        Future<?> running = pool.submit(TaskOptions.named("stuck"), gate::call);
        gate.awaitEntered();
        Future<?> queued = pool.submit(TaskOptions.named("mail"), () -> 1);
        FutureTask<?> foreign = new FutureTask<>(() -> 2);
        pool.execute(TaskOptions.named("mail"), foreign);

        assertThat(pool.shutdownNowAndCancel()).containsExactly(Map.entry("mail", 2), Map.entry("stuck", 1));

        assertThat(List.of(running, queued, foreign)).allMatch(Future::isCancelled);
        gate.open();
        assertOutcomes(pool, Map.of(ABANDONED, 2, CANCELLED, 1));
    }

    @Test
    void aForcedShutdownEndsTheFutureOfATaskOnItsWayToANewThread() {
        Gate beforeTheLoop = stubbornGate();
        PoolExecutor pool = build(oneThread()
                .threadFactory(body -> new Thread(() -> {
                    beforeTheLoop.run();
                    body.run();
                })));
        Future<?> future = pool.submit(stubbornGate());

        pool.shutdownNowAndCancel();
        beforeTheLoop.open();

        eventually(() -> assertThat(future).isCancelled());
    }

    @Test
    void byDefaultCancellingACompletableFutureLetsItsTaskFinishAndLogsALaterFailure() {
        PoolExecutor pool = build(oneThread());
        Gate gate = gate();
        CompletableFuture<?> future = pool.submitCompletable(TaskOptions.named("save"), () -> {
            gate.run();
            return explode();
        });
        gate.awaitEntered();

        assertThat(future.cancel(true)).isTrue();
        gate.open();
        finish(pool);

        assertThat(gate.wasInterrupted()).isFalse();
        assertOutcomes(pool, Map.of(CANCELLED, 1));
        assertThat(log.causes()).containsExactly(boom);
        assertThat(log.messages()).singleElement().asString().contains("'save'", "after it was cancelled");
    }

    @Test
    void aPlainFutureThatFailsOfItsInterruptIsNotLogged() {
        PoolExecutor pool = build(oneThread());
        Gate gate = gate();
        Future<?> future = pool.submit(() -> {
            gate.run();
            return explode();
        });
        gate.awaitEntered();

        future.cancel(true);
        finish(pool);

        assertThat(log.messages()).isEmpty();
    }
}
