package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.CALLER_RAN;
import static dev.pool.core.stats.Outcome.DISCARDED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor.CallerRunsPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RejectionTest extends PoolFixture {
    private final Gate gate = gate();

    private PoolExecutor full(RejectionPolicy policy) {
        return full(builder().rejectionPolicy(policy), gate);
    }

    private static RejectedExecutionException rejection(Runnable submission) {
        return assertThrows(RejectedExecutionException.class, submission::run);
    }

    @Test
    void abortSaysWhyAndWhichKeyToChange() {
        PoolExecutor pool = build(sized(2, 2).queueCapacity(1).keyPrefix("pool.executors.mail."));
        occupy(pool);
        occupy(pool);
        pool.execute(NOTHING);

        assertThat(rejection(() -> pool.execute(NOTHING)))
                .hasMessage("Pool '" + name
                        + "' rejected a task: all 2 threads are busy and the queue is full (1)."
                        + " Raise pool.executors.mail.max-size or queue-capacity.");
        assertThat(rejection(() -> pool.execute(TaskOptions.named("two\nlines"), NOTHING))
                        .getMessage())
                .contains("two", "lines")
                .hasLineCount(1);
        assertOutcomes(pool, Map.of(REJECTED, 2));
    }

    @ParameterizedTest
    @EnumSource
    void afterShutdownEveryPolicyThrowsAndNoneCallsThePoolFull(RejectionPolicy policy) {
        PoolExecutor pool = full(policy);
        pool.shutdown();

        assertThat(rejection(() -> pool.submit(NOTHING)))
                .hasMessageContaining("shut down")
                .hasMessageNotContaining("full");
        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @Test
    void aStormLogsOneLineAndOneSummaryAndRetainsNothing() {
        PoolExecutor pool = full(RejectionPolicy.ABORT);

        WeakReference<Object> first = submitHolding(task -> rejection(() -> pool.submit(task)));
        IntStream.range(0, 999).forEach(i -> rejection(() -> pool.execute(NOTHING)));
        awaitCollected(first);
        gate.open();
        finish(pool);

        assertThat(log.messages()).hasSizeBetween(2, 3).last().asString().contains("more rejected tasks");
    }

    @Test
    void callerRunsGivesTheCallerTheWorkAndItsFailure() {
        PoolExecutor pool = full(RejectionPolicy.CALLER_RUNS);

        assertThat(resultOf(pool.submit(Thread::currentThread))).isSameAs(Thread.currentThread());
        assertThat(failureOf(pool.submit(() -> explode()))).isSameAs(boom);
        assertThatThrownBy(() -> pool.execute(this::explode)).isSameAs(boom);
        assertOutcomes(pool, Map.of(CALLER_RAN, 3));
    }

    @Test
    void discardFailsTheFutureAndNamesThePoolAndThePolicy() {
        PoolExecutor pool = full(RejectionPolicy.DISCARD);

        assertThat(failureOf(pool.submit(NOTHING)))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContainingAll(name, "discard");
        assertOutcomes(pool, Map.of(DISCARDED, 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCARD", "DISCARD_OLDEST"})
    void aDroppedRunnableLeavesARateLimitedWarning(RejectionPolicy policy) {
        PoolExecutor pool = full(policy);

        IntStream.range(0, 100).forEach(i -> pool.execute(NOTHING));

        assertThat(log.messages()).singleElement().asString().contains("dropped a task");
        assertOutcomes(pool, Map.of(DISCARDED, 100));
    }

    @Test
    void discardOldestFailsTheOldestFutureAndRunsTheNewest() {
        PoolExecutor pool = full(RejectionPolicy.DISCARD_OLDEST);
        Future<?> older = pool.submit(note("older"));

        pool.execute(note("newest"));
        gate.open();

        assertThat(failureOf(older)).hasMessageContaining("discard-oldest");
        assertOutcomes(pool, Map.of(DISCARDED, 2, SUCCEEDED, 2));
        assertThat(events).containsExactly("newest");
    }

    @Test
    void discardOldestRejectsWhenNothingCanBeDropped() {
        PoolExecutor unqueued = build(oneThread().queueCapacity(0).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        occupy(unqueued);
        PoolExecutor overfull = build(oneThread().queueCapacity(2).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        occupy(overfull);
        overfull.execute(NOTHING);
        overfull.execute(NOTHING);
        retune(overfull, Setting.QUEUE_CAPACITY, 1);

        assertThat(rejection(() -> unqueued.execute(NOTHING))).hasMessageContaining("no task to discard");
        assertThat(rejection(() -> overfull.execute(NOTHING))).hasMessageContaining("no task to discard");
        assertThat(overfull.getQueue()).hasSize(2);
    }

    @Test
    void discardOldestNeverRejectsRivalSubmittersOfTasksThatItMayDrop() {
        PoolExecutor pool = full(RejectionPolicy.DISCARD_OLDEST);
        PoolExecutor submitters = build(PoolExecutor.builder("submitters").coreSize(4));
        Runnable flood = () -> IntStream.range(0, 20_000).forEach(i -> pool.execute(() -> {}));

        Stream.generate(() -> submitters.submit(flood)).limit(4).toList().forEach(Waits::resultOf);

        assertOutcomes(pool, Map.of(DISCARDED, 80_000));
    }

    @Test
    void someoneElsesFutureIsNeverDropped() {
        PoolExecutor pool = full(RejectionPolicy.DISCARD_OLDEST);
        CompletableFuture<String> foreign = CompletableFuture.supplyAsync(() -> "ran", pool);

        rejection(() -> pool.execute(NOTHING));
        retune(pool, Setting.REJECTION_POLICY, RejectionPolicy.DISCARD);
        rejection(() -> CompletableFuture.runAsync(NOTHING, pool));
        rejection(() -> pool.execute(new FutureTask<>(NOTHING, null)));
        gate.open();

        assertThat(resultOf(foreign)).isEqualTo("ran");
    }

    @Test
    void invokeAnyAndInvokeAllDoNotHangOnADrop() throws InterruptedException {
        PoolExecutor pool = full(RejectionPolicy.DISCARD);
        List<Callable<Integer>> tasks = List.of(() -> 1, () -> 2);

        assertThatExceptionOfType(ExecutionException.class)
                .isThrownBy(() -> pool.invokeAny(tasks))
                .withCauseInstanceOf(RejectedExecutionException.class);
        assertThat(pool.invokeAll(tasks)).hasSize(2).allMatch(Future::isDone);
    }

    @Test
    void aJdkHandlerIsTakenAsThePolicyOfItsName() {
        PoolExecutor pool = full(builder().rejectionHandler(new DiscardPolicy()), gate);
        assertThat(failureOf(pool.submit(NOTHING))).isInstanceOf(RejectedExecutionException.class);

        pool.setRejectedExecutionHandler(new CallerRunsPolicy());

        assertThat(pool.settings().rejectionPolicy()).isEqualTo(RejectionPolicy.CALLER_RUNS);
        assertThat(pool.getRejectedExecutionHandler()).isInstanceOf(CallerRunsPolicy.class);
    }

    @Test
    void aUsersHandlerGetsTheUndecoratedTaskAndMayRunAFuture() {
        RejectedExecutionHandler handler = (task, from) -> {
            events.add(task);
            task.run();
        };
        PoolExecutor pool = full(builder().rejectionHandler(handler).taskDecorator(task -> () -> task.run()), gate);

        pool.execute(NOTHING);
        Future<String> future = pool.submit(() -> "ran");

        assertThat(events).containsExactly(NOTHING, future);
        assertThat(resultOf(future)).isEqualTo("ran");
        assertOutcomes(pool, Map.of(REJECTED, 2));
        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(() -> retune(pool, Setting.REJECTION_POLICY, RejectionPolicy.BLOCK));
    }

    @Test
    void aUsersHandlerMayPutAFutureBackInTheQueue() {
        RejectedExecutionHandler handler =
                (task, from) -> assertDoesNotThrow(() -> from.getQueue().put(task));
        PoolExecutor pool = full(builder().rejectionHandler(handler), gate);
        Future<Future<String>> submitter = blocked(() -> pool.submit(() -> "ran"));

        gate.open();

        assertThat(resultOf(resultOf(submitter))).isEqualTo("ran");
        assertOutcomes(pool, Map.of(SUCCEEDED, 3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskThatTheHandlerQueuesAgainIsOneSubmissionAndKeepsItsName(boolean withFuture) {
        RejectedExecutionHandler handler = (task, from) -> {
            assertThat(from.getQueue().offer(task)).isFalse();
            gate.open();
            assertDoesNotThrow(() -> from.getQueue().put(task));
        };
        PoolExecutor pool = full(builder().rejectionHandler(handler), gate);

        if (withFuture) {
            pool.submit(TaskOptions.named("mail"), NOTHING);
        } else {
            pool.execute(TaskOptions.named("mail"), NOTHING);
        }

        assertOutcomes(pool, Map.of(SUCCEEDED, 3));
        assertThat(pool.snapshot().submitted()).isEqualTo(3);
        assertThat(pool.snapshot().tasks())
                .filteredOn(row -> row.name().equals("mail"))
                .singleElement()
                .satisfies(row -> assertThat(row.outcomes()).containsEntry(SUCCEEDED, 1L));
    }

    @Test
    void aHandlerThatTriesAgainInVainCostsOneRejection() {
        AtomicInteger tries = new AtomicInteger();
        RejectedExecutionHandler handler = (task, from) -> {
            if (!from.getQueue().offer(task) && tries.incrementAndGet() < 3) {
                from.execute(task);
            }
        };
        PoolExecutor pool = full(builder().rejectionHandler(handler), gate);

        pool.execute(NOTHING);

        assertThat(tries).hasValue(3);
        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @Test
    void aDiscardedTasksRetryIsRejectedAndDiscardsNoOther() {
        PoolExecutor pool = build(oneThread().queueCapacity(5).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate busy = occupy(pool);
        for (int i = 0; i < 5; i++) {
            pool.submitCompletable(TaskOptions.NONE, NOTHING).exceptionally(failure -> {
                events.add(rejection(() -> pool.execute(NOTHING)).getMessage());
                return null;
            });
        }

        pool.execute(note("newest"));

        assertOutcomes(pool, Map.of(DISCARDED, 1, REJECTED, 1));
        assertThat(events).singleElement().asString().contains("callback of a discarded task");
        busy.open();
        finish(pool);
        assertThat(events).endsWith("newest");
    }
}
