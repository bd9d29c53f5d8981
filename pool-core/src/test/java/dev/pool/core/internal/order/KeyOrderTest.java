package dev.pool.core.internal.order;

import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static dev.pool.core.testing.Waits.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor.CallerRunsPolicy;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyOrderTest extends PoolFixture {
    private static final TaskOptions KEY = TaskOptions.named("keyed").withKey("key");

    private Gate holdKey(PoolExecutor pool) {
        Gate gate = gate();
        pool.execute(KEY, gate);
        return gate.awaitEntered();
    }

    @Test
    void equalKeysRunOneAtATimeInOrderAndSeeEachOthersWrites() {
        PoolExecutor pool = build(builder().coreSize(4).queueCapacity(64).rejectionPolicy(RejectionPolicy.BLOCK));
        List<List<Integer>> unguarded =
                Stream.<List<Integer>>generate(ArrayList::new).limit(5).toList();

        IntStream.range(0, 10_000)
                .forEach(id -> pool.execute(
                        TaskOptions.NONE.withKey("key" + id % 5),
                        () -> unguarded.get(id % 5).add(id)));
        finish(pool);

        assertThat(unguarded).allSatisfy(ids -> assertThat(ids).hasSize(2000).isSorted());
    }

    @Test
    void otherKeysPassASlowOneEvenWithTheSameHash() {
        PoolExecutor pool = build(builder().coreSize(2));
        TaskOptions slow = TaskOptions.NONE.withKey("Aa");
        IntStream.range(0, 10).forEach(i -> pool.execute(slow, gate()));

        assertThat(resultOf(pool.submit(TaskOptions.NONE.withKey("BB"), () -> "passed")))
                .isEqualTo("passed");
        assertThat(resultOf(pool.submit(() -> "passed"))).isEqualTo("passed");
    }

    @Test
    void aBusyKeyDoesNotKeepTheOnlyThreadFromOtherTasks() {
        PoolExecutor pool = build(oneThread());
        Gate gate = holdKey(pool);
        pool.execute(KEY, note("key 1"));
        pool.execute(note("other"));
        pool.execute(KEY, note("key 2"));

        gate.open();
        finish(pool);

        assertThat(events).containsExactly("key 1", "other", "key 2");
    }

    @Test
    void aTaskThatThrowsOrIsCancelledOrExpiresDoesNotStallItsKey() {
        PoolExecutor pool = build(sized(1, 1));
        Gate gate = occupy(pool);
        Future<?> queued = pool.submit(KEY, () -> 1);
        Future<?> expiring = pool.submit(KEY.withQueueTimeout(BRIEF), () -> 2);
        pool.execute(KEY, this::explode);
        Future<?> held = pool.submit(KEY, () -> 3);
        pool.submit(KEY.withRunTimeout(BRIEF), gate()::call);
        Future<String> last = pool.submit(KEY, () -> "ran");

        queued.cancel(false);
        held.cancel(false);
        failureOf(expiring);
        gate.open();

        assertThat(resultOf(last)).isEqualTo("ran");
        assertOutcomes(pool, Map.of(SUCCEEDED, 2, CANCELLED, 2, EXPIRED, 2, FAILED, 1));
    }

    @Test
    void aKeyIsReleasedOnlyWhenItsCancelledTaskHasReturned() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate gate = stubbornGate();
        Future<?> running = pool.submit(KEY, gate::call);
        gate.awaitEntered();
        Future<?> next = pool.submit(KEY, () -> 1);

        running.cancel(true);
        gate.awaitInterrupt();
        resultOf(pool.submit(NOTHING));

        assertThat(next).isNotDone();
        gate.open();
        resultOf(next);
    }

    @Test
    void runningAFutureByHandDoesNotJumpItsKeysLine() {
        PoolExecutor pool = build(builder());
        Gate gate = holdKey(pool);
        Future<?> held = pool.submit(KEY, () -> 1);

        ((Runnable) held).run();

        assertThat(held).isNotDone();
        gate.open();
        resultOf(held);
    }

    @Test
    void waitingTasksCountAgainstTheCapacityShowInTheStatisticsAndComeBackFromShutdownNow() {
        PoolExecutor pool = build(builder().queueCapacity(2));
        pool.execute(KEY, stubbornGate());
        List<Runnable> held = List.of(note(1), note(2));
        held.forEach(task -> pool.execute(KEY, task));

        assertThatExceptionOfType(RejectedExecutionException.class)
                .isThrownBy(() -> pool.execute(KEY, NOTHING))
                .withMessageContaining("queue is full (2)")
                .withMessageNotContaining("busy");
        assertThat(pool.getQueue()).containsExactlyElementsOf(held);
        assertThat(pool.snapshot().queued()).isEqualTo(2);
        assertThat(pool.snapshot().oldestWaitNanos()).isPositive();
        eventually(() -> assertThat(pool.snapshot().tasks())
                .extracting(TaskStats::queued)
                .containsExactly(2L));
        assertThat(pool.shutdownNow()).isEqualTo(held);
    }

    @Test
    void shutdownFinishesWhatWaitsBehindAKey() {
        PoolExecutor pool = build(builder().coreSize(3).prestart(true));
        Gate gate = holdKey(pool);
        IntStream.range(0, 3).forEach(id -> pool.execute(KEY, note(id)));

        pool.shutdown();
        gate.open();
        awaitTerminated(pool);

        assertThat(events).containsExactly(0, 1, 2);
    }

    @Test
    void discardOldestDropsFromBehindAKeyAndKeepsTheOrderOfTheRest() {
        PoolExecutor pool = build(oneThread().queueCapacity(2).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate gate = holdKey(pool);

        IntStream.range(0, 4).forEach(id -> pool.execute(KEY, note(id)));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly(2, 3);
    }

    @Test
    void discardOldestGoesByAgeAmongHeldAndQueuedTasks() {
        PoolExecutor pool = build(oneThread().queueCapacity(4).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate gate = holdKey(pool);

        for (int id = 0; id < 8; id++) {
            long before = System.nanoTime();
            soon(() -> System.nanoTime() != before); // No two may be of one age.
            pool.execute(id % 3 == 0 ? TaskOptions.NONE : KEY, note(id));
        }
        gate.open();
        finish(pool);

        assertThat(events).containsExactlyInAnyOrder(4, 5, 6, 7);
    }

    @Test
    void anIdleKeyIsNotKept() {
        PoolExecutor pool = build(oneThread());
        Object key = new Object();
        WeakReference<Object> reference = new WeakReference<>(key);
        pool.execute(TaskOptions.NONE.withKey(key), NOTHING);

        key = null;

        awaitCollected(reference);
    }

    @Test
    void whatWouldBreakTheOrderIsRefused() {
        List<PoolBuilder> unfit = List.of(
                builder().rejectionPolicy(RejectionPolicy.CALLER_RUNS),
                builder().rejectionHandler((task, pool) -> task.run()),
                builder().queueType(QueueType.PRIORITY),
                builder().queueType(QueueType.SYNCHRONOUS),
                builder().queue(new LinkedBlockingQueue<>()));
        PoolExecutor keyed = build(builder());
        keyed.execute(KEY, NOTHING);

        assertThat(unfit)
                .allSatisfy(builder -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> build(builder).execute(KEY, NOTHING))
                        .withMessageContainingAll(name, "a key", "Set "));
        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(() -> retune(keyed, Setting.REJECTION_POLICY, RejectionPolicy.CALLER_RUNS));
        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(() -> keyed.setRejectedExecutionHandler(new CallerRunsPolicy()));
    }

    @Test
    void aQueueThatOneKeyHasFilledDoesNotBlameTheThreads() {
        PoolExecutor pool = build(builder().coreSize(2).prestart(true).queueCapacity(1));
        TaskOptions keyed = TaskOptions.NONE.withKey("k");
        occupy(task -> pool.execute(keyed, task));
        pool.execute(keyed, NOTHING);

        assertThatThrownBy(() -> pool.execute(NOTHING))
                .hasMessageEndingWith(": the queue is full (1). Raise queue-capacity.");
    }

    @Test
    void aFullQueueStartsAThreadForAFreeKeyAndNotForOneThatIsQueued() {
        PoolExecutor pool = build(sized(1, 3).queueCapacity(1));
        occupy(pool);
        pool.execute(KEY, note("first"));

        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(KEY, note("second")));
        resultOf(pool.submit(TaskOptions.NONE.withKey("free"), () -> 1));

        eventually(() -> assertThat(events).containsExactly("first"));
    }

    @Test
    void theQueueShowsEachWaitingTaskOnceWhileAWorkerPassesThem() {
        PoolExecutor pool = build(builder().coreSize(2));
        holdKey(pool);
        Gate passer = occupy(pool);
        List<Runnable> waiting = IntStream.range(0, 600).mapToObj(this::note).toList();
        waiting.forEach(task -> pool.execute(KEY, task));

        Iterator<Runnable> iterator = pool.getQueue().iterator();
        List<Runnable> seen = new ArrayList<>(List.of(iterator.next()));
        passer.open();
        resultOf(pool.submit(NOTHING));
        iterator.forEachRemaining(seen::add);

        assertThat(seen).isEqualTo(waiting);
    }

    @Test
    void aTaskThatWasHeldAndNowRunsNoLongerCountsAsWaiting() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate first = holdKey(pool);
        Gate second = gate();
        pool.execute(KEY, second);

        first.open();
        second.awaitEntered();

        assertThat(pool.snapshot().oldestWaitNanos()).isZero();
    }

    /** All hash alike, and none can be compared. */
    private record Touchy() {
        @Override
        public boolean equals(Object other) {
            throw new AssertionError();
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    @Test
    void keysWhoseEqualsThrowsKeepTheirOrderAndHarmNoWorker() {
        PoolExecutor pool = build(sized(2, 2));
        Gate gate = occupy(task -> pool.execute(TaskOptions.NONE.withKey(new Touchy()), task));
        IntStream.range(0, 3).forEach(id -> pool.execute(TaskOptions.NONE.withKey(new Touchy()), note(id)));
        resultOf(pool.submit(note("other")));

        gate.open();
        finish(pool);

        assertThat(events).containsExactly("other", 0, 1, 2);
        assertThat(uncaught).isEmpty();
    }

    @Test
    void aKeyWhoseHashCodeThrowsFailsItsSubmitter() {
        PoolExecutor pool = build(builder());
        Object key = new Object() {
            @Override
            @SuppressWarnings("EqualsHashCode")
            public int hashCode() {
                throw boom;
            }
        };

        assertThatThrownBy(() -> pool.execute(TaskOptions.NONE.withKey(key), NOTHING))
                .isSameAs(boom);
    }

    @Test
    void aKeyThatItsTaskChangesIsStillLetGo() {
        PoolExecutor pool = build(oneThread());
        WeakReference<?> key = runWithChangingKey(pool);

        awaitCollected(key);
    }

    private static WeakReference<?> runWithChangingKey(PoolExecutor pool) {
        List<String> key = new ArrayList<>();
        pool.execute(TaskOptions.NONE.withKey(key), () -> key.add("changed"));
        return new WeakReference<>(key);
    }

    @Test
    void clearingTheQueueTakesEveryTaskOfAKeyThoughEachRemovalQueuesTheNext() {
        PoolExecutor pool = build(oneThread());
        occupy(pool);
        IntStream.range(0, 10).forEach(id -> pool.execute(KEY, note(id)));

        pool.getQueue().clear();

        assertThat(pool.getQueue().size()).isZero();
        assertOutcomes(pool, Map.of(CANCELLED, 10));
    }

    @Test
    void aKeyIsNeverComparedWithItselfAndSoMayBeLockedMeanwhile() {
        PoolExecutor pool = build(builder().coreSize(2));
        List<String> key = Collections.synchronizedList(new ArrayList<>());
        TaskOptions keyed = TaskOptions.NONE.withKey(key);
        occupy(task -> pool.execute(keyed, task));

        synchronized (key) {
            Future<?> held = pool.submit(keyed, NOTHING);
            resultOf(pool.submit(NOTHING));
            assertThat(held.cancel(false)).isTrue();
        }
    }

    @Test
    void aHeldTaskKeepsItsPlaceByAgeOnceItsKeyIsFree() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate first = holdKey(pool);
        pool.execute(KEY, () -> LockSupport.parkNanos(1_000_000));
        pool.execute(KEY, note("held"));
        occupy(pool);
        pool.execute(note("younger"));

        first.open();

        eventually(() -> assertThat(events).containsExactly("held", "younger"));
    }

    @Test
    void keysThatComeFreeTogetherGoOnOldestFirst() {
        PoolExecutor pool = build(sized(4, 4));
        List<Gate> holders = Stream.generate(this::gate).limit(3).toList();
        for (int key = 0; key < 3; key++) {
            pool.execute(KEY.withKey(key), holders.get(key));
        }
        List.of(1, 2, 0).forEach(key -> pool.execute(KEY.withKey(key), note(key)));
        Gate last = occupy(pool);
        pool.retune(now -> now.with(Map.of(Setting.CORE_SIZE, 1, Setting.MAX_SIZE, 1)));
        holders.forEach(Gate::open);
        eventually(() -> assertThat(pool.getPoolSize()).isOne());
        pool.execute(note("younger"));

        last.open();
        finish(pool);

        assertThat(events).containsExactly(1, 2, 0, "younger");
    }

    @Test
    void aKeyMayChangeOnceItsOwnTaskHasEnded() {
        PoolExecutor pool = build(builder().coreSize(3));
        List<String> reused = new ArrayList<>(List.of("account"));
        Gate first = gate();
        Gate second = gate();
        Future<?> ended = pool.submit(KEY.withKey(reused), first);
        pool.execute(KEY.withKey(List.of("account")), second);
        resultOf(pool.submit(NOTHING));
        first.open();
        resultOf(ended);
        second.awaitEntered();
        reused.clear();

        pool.execute(KEY.withKey(List.of("account")), note("third"));
        resultOf(pool.submit(NOTHING));

        assertThat(pool.getQueue().size()).isOne();
        assertThat(events).isEmpty();
    }
}
