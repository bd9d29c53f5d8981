package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeoutTest extends PoolFixture {
    private static final TaskOptions IMPATIENT = TaskOptions.named("mail").withQueueTimeout(BRIEF);
    private static final TaskOptions HURRIED = TaskOptions.named("mail").withRunTimeout(BRIEF);

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void aQueueTimeoutFailsTheTaskAndFreesItsSlotWhileEveryThreadIsStuck(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type).queueCapacity(1).keyPrefix("pool."));
        occupy(pool);
        retune(pool, Setting.QUEUE_TIMEOUT, BRIEF);
        long start = System.nanoTime();

        Throwable failure = failureOf(pool.submit(NOTHING));

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEF.toNanos());
        assertThat(failure)
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll(name, "20ms", "pool.queue-timeout");
        assertThat(pool.getQueue().remainingCapacity()).isOne();
        assertOutcomes(pool, Map.of(EXPIRED, 1));
    }

    @Test
    void aRunTimeoutFailsTheFutureAndInterruptsTheTaskWhichCountsWhenItReturns() {
        PoolExecutor pool = build(oneThread().runTimeout(Duration.ofMillis(300)));
        Gate gate = stubbornGate();

        Future<?> future = pool.submit(gate);

        assertThat(failureOf(future))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll(name, "run-timeout of 300ms");
        gate.awaitInterrupt();
        assertThat(pool.snapshot().running()).hasSize(1);
        assertOutcomes(pool, Map.of());
        gate.open();
        assertOutcomes(pool, Map.of(EXPIRED, 1));
    }

    @Test
    void aTasksOwnTimeoutReplacesThePoolsAndZeroLiftsIt() {
        PoolExecutor pool = build(oneThread());
        Gate gate = occupy(pool);
        retune(pool, Setting.QUEUE_TIMEOUT, Duration.ofNanos(1));

        Future<String> patient = pool.submit(TaskOptions.NONE.withQueueTimeout(Duration.ZERO), () -> "ran");
        assertThat(failureOf(pool.submit(IMPATIENT, () -> 1)))
                .hasMessageContainingAll("'mail'", "the task's queue-timeout");
        gate.open();

        assertThat(resultOf(patient)).isEqualTo("ran");
    }

    @Test
    void timeoutsAreFixedAtSubmission() {
        PoolExecutor pool = build(oneThread());
        Gate gate = occupy(pool);
        Future<String> earlier = pool.submit(() -> "ran");

        retune(pool, Setting.QUEUE_TIMEOUT, BRIEF);
        failureOf(pool.submit(NOTHING));
        gate.open();

        assertThat(resultOf(earlier)).isEqualTo("ran");
    }

    @Test
    void timeInTheQueueDoesNotCountAgainstTheRunTimeout() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        Future<?> waiting = pool.submit(TaskOptions.NONE.withRunTimeout(Duration.ofNanos(1)), () -> 1);

        failureOf(pool.submit(IMPATIENT, () -> 1));

        assertThat(waiting).isNotDone();
    }

    @Test
    void anExpiredRunnableLeavesAWarning() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);

        pool.execute(IMPATIENT, NOTHING);

        eventually(() -> assertThat(log.messages()).singleElement().asString().contains("never started", "'mail'"));
    }

    @Test
    void someoneElsesFutureNeverExpires() {
        PoolExecutor pool = build(oneThread());
        Gate gate = occupy(pool);
        retune(pool, Setting.QUEUE_TIMEOUT, BRIEF);
        CompletableFuture<String> foreign = CompletableFuture.supplyAsync(() -> "ran", pool);

        failureOf(pool.submit(NOTHING));
        gate.open();

        assertThat(resultOf(foreign)).isEqualTo("ran");
    }

    @Test
    void aSlowCallbackDelaysNoOtherTimeout() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate holder = occupy(pool);
        Gate callback = gate();
        Thread self = Thread.currentThread();
        while (!callback.wasEntered()) {
            // If the timeout beats the callback's registration, the callback runs here and proves nothing.
            CompletableFuture<?> slow = pool.submitCompletable(HURRIED, gate()::call)
                    .handle((result, failure) -> self.equals(Thread.currentThread()) ? null : callback.call());
            eventually(() -> assertThat(callback.wasEntered() || slow.isDone()).isTrue());
        }
        holder.open();

        assertThat(failureOf(pool.submit(HURRIED, gate()::call))).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aLateInterruptNeverReachesTheNextTask() {
        PoolExecutor pool = build(oneThread());
        List<Future<Boolean>> followers = new ArrayList<>();

        for (int micros = 1; micros <= 500; micros++) {
            pool.submit(TaskOptions.NONE.withRunTimeout(Duration.ofNanos(micros * 200L)), TimeoutTest::pause);
            followers.add(pool.submit(TimeoutTest::pause));
        }

        assertThat(followers).noneMatch(Waits::resultOf);
    }

    private static boolean pause() {
        LockSupport.parkNanos(20_000);
        return Thread.currentThread().isInterrupted();
    }

    @Test
    void aCallerRunsThreadIsNeverInterrupted() {
        PoolExecutor pool = full(builder().rejectionPolicy(RejectionPolicy.CALLER_RUNS), gate());
        PoolExecutor clock = build(oneThread());

        Future<Boolean> onCaller = pool.submit(TaskOptions.NONE.withRunTimeout(Duration.ofNanos(1)), () -> {
            failureOf(clock.submit(HURRIED, gate()::call));
            return Thread.interrupted();
        });

        assertThat(resultOf(onCaller)).isFalse();
    }

    @Test
    void aTaskThatEndsInTimeIsNotHeldByItsAlarms() {
        PoolExecutor pool = build(oneThread().queueTimeout(LONG).runTimeout(ChronoUnit.FOREVER.getDuration()));
        Gate gate = occupy(pool);
        WeakReference<Object> payload = submitHolding(pool::submit);

        gate.open();

        awaitCollected(payload);
        assertOutcomes(pool, Map.of(SUCCEEDED, 2));
    }

    @Test
    void optionsRefuseANegativeTimeoutAndAnEmptyName() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TaskOptions.NONE.withQueueTimeout(BRIEF.negated()))
                .withMessageContaining("negative");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TaskOptions.NONE.withRunTimeout(BRIEF.negated()))
                .withMessageContaining("negative");
        assertThatIllegalArgumentException().isThrownBy(() -> TaskOptions.named(""));
    }

    @Test
    void eachOfABurstOfMixedTimeoutsFiresNoSoonerThanItsOwnAndSaysWhichItWas() {
        PoolExecutor pool = build(oneThread().queueCapacity(10_000));
        occupy(pool);
        Future<?> patient = pool.submit(TaskOptions.NONE.withQueueTimeout(LONG), () -> 1);
        SplittableRandom random = new SplittableRandom(1);
        List<Future<?>> checks = new ArrayList<>();

        for (int id = 0; id < 3000; id++) {
            String task = "kind" + random.nextInt(3);
            Duration timeout = Duration.ofMillis(1 + 60 * random.nextInt(5));
            long start = System.nanoTime();
            CompletableFuture<?> future =
                    pool.submitCompletable(TaskOptions.named(task).withQueueTimeout(timeout), NOTHING);
            if (id % 3 != 0 || !future.cancel(false)) {
                checks.add(future.handle((result, failure) -> {
                    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(timeout.toNanos());
                    return assertThat(failure).hasMessageContainingAll(task, " " + timeout.toMillis() + "ms");
                }));
            }
        }

        checks.forEach(Waits::resultOf);
        assertThat(patient).isNotDone();
    }

    @Test
    void thePoolsQueueTimeoutSparesTasksWhoseWaiterItCannotTell() {
        PoolExecutor pool = build(oneThread());
        Gate gate = occupy(pool);
        retune(pool, Setting.QUEUE_TIMEOUT, BRIEF);
        pool.execute(note("plain"));
        pool.submit(note("future that nobody reads"));
        pool.execute(TaskOptions.named("with options"), note("dropped"));
        pool.submitCompletable(TaskOptions.NONE, note("dropped too"));

        assertOutcomes(pool, Map.of(EXPIRED, 2));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly("plain", "future that nobody reads");
    }

    @Test
    void anOverdueFutureExpiresAsSoonAsSomebodyAsksForIt() throws InterruptedException {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        retune(pool, Setting.QUEUE_TIMEOUT, BRIEF);
        Future<?> polled = pool.submit(NOTHING);
        failureOf(pool.submit(NOTHING));

        eventually(() -> assertThat(polled.isDone()).isTrue());
        assertThat(pool.invokeAll(List.<Callable<Integer>>of(() -> 1, () -> 2)))
                .allSatisfy(future -> assertThat(failureOf(future)).isInstanceOf(TimeoutException.class));
    }

    @Test
    void thePoolsRunTimeoutInterruptsAPlainTaskButNoEndlessOne() {
        PoolExecutor pool = build(builder().coreSize(2).runTimeout(BRIEF));
        Gate endless = gate();
        pool.execute(TaskOptions.NONE.endless(), endless);
        endless.awaitEntered();

        occupy(pool).awaitInterrupt();

        assertThat(endless.wasInterrupted()).isFalse();
    }

    @Test
    void anInterruptThatBlocksHoldsUpNeitherItsOwnFutureNorAnyOtherTimeout() {
        Gate closingAChannel = stubbornGate();
        AtomicBoolean first = new AtomicBoolean(true);
        PoolExecutor pool = build(builder().coreSize(2).threadFactory(body -> new Thread(body) {
            @Override
            public void interrupt() {
                if (first.getAndSet(false)) {
                    closingAChannel.run();
                }
                super.interrupt();
            }
        }));
        PoolExecutor other = build(PoolExecutor.builder(name + "-other"));

        Future<?> stalled = pool.submit(TaskOptions.NONE.withRunTimeout(Duration.ofMillis(300)), gate()::call);
        closingAChannel.awaitEntered();

        assertThat(failureOf(stalled)).isInstanceOf(TimeoutException.class);
        for (PoolExecutor any : List.of(pool, other)) {
            assertThat(failureOf(any.submit(HURRIED, gate()::call))).isInstanceOf(TimeoutException.class);
            assertOutcomes(any, Map.of(EXPIRED, 1));
        }
    }

    @Test
    void callbacksThatBlockTakeABoundedNumberOfThreadsAndDelayNoOtherPool() {
        PoolExecutor pool = build(oneThread());
        PoolExecutor other = build(PoolExecutor.builder(name + "-other"));
        occupy(pool);
        Gate slow = gate();
        Thread self = Thread.currentThread();
        Set<Thread> used = ConcurrentHashMap.newKeySet();
        TaskOptions soon = TaskOptions.NONE.withQueueTimeout(Duration.ofMillis(300));
        for (int i = 0; i < 500; i++) {
            pool.submitCompletable(soon, NOTHING).whenComplete((result, failure) -> {
                if (Thread.currentThread() != self) {
                    used.add(Thread.currentThread());
                    slow.run();
                }
            });
        }

        eventually(() -> assertThat(used).hasSize(32));
        assertThat(failureOf(other.submit(HURRIED, gate()::call))).isInstanceOf(TimeoutException.class);
        assertThat(used).hasSize(32);
        slow.open();
        assertOutcomes(pool, Map.of(EXPIRED, 500));
    }

    @Test
    void aTaskThatWasCancelledWithoutAnInterruptStillGetsThatOfItsRunTimeout() {
        PoolExecutor pool = build(oneThread().runTimeout(Duration.ofMillis(300)));
        Gate gate = gate();
        Future<?> future = pool.submitCompletable(TaskOptions.NONE, gate);
        gate.awaitEntered();

        future.cancel(true);

        gate.awaitInterrupt();
    }

    @Test
    void theInterruptOfARunTimeoutDoesNotReachAFallback() {
        PoolExecutor pool = build(oneThread());
        TaskOptions hurried = TaskOptions.NONE.withRunTimeout(Duration.ofMillis(2));
        Runnable keepsTheFlag = () -> {
            while (!Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
            }
        };

        for (int i = 0; i < 100; i++) {
            Future<Boolean> fallback =
                    pool.submitCompletable(hurried, keepsTheFlag).handle((result, failure) -> Thread.interrupted());
            assertThat(resultOf(fallback)).isFalse();
        }
    }
}
