package dev.pool.core.internal.schedule;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.await;
import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolListener;
import dev.pool.core.PoolScheduler;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.Outcome;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class SchedulerTest extends PoolFixture {
    private static final TaskOptions JOB = TaskOptions.named("job");

    private PoolScheduler scheduler(PoolBuilder builder) {
        return track(builder.buildScheduler());
    }

    private static JobStats row(PoolScheduler scheduler) {
        return scheduler.jobs().get(0);
    }

    /** Timers fire in order, so by then each that was due earlier has been queued. */
    private void letPass(long millis) {
        resultOf(scheduler(builder()).schedule(NOTHING, millis, MILLISECONDS));
    }

    // ---- Time.

    @Test
    void noTaskStartsEarlyAndOneThreadRunsThemInOrder() {
        PoolScheduler scheduler = scheduler(oneThread());
        Random random = new Random(1);
        List<ScheduledFuture<Long>> starts = new ArrayList<>();
        List<Long> earliest = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            long delay = random.nextLong(10_000_000, 100_000_000);
            earliest.add(System.nanoTime() + delay);
            starts.add(scheduler.schedule(System::nanoTime, delay, NANOSECONDS));
        }
        for (int i = 0; i < starts.size(); i++) {
            assertThat(resultOf(starts.get(i)) - earliest.get(i)).isNotNegative();
        }

        List<Future<?>> equal = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            equal.add(scheduler.schedule(note(i), 30, MILLISECONDS));
        }
        equal.forEach(future -> resultOf(future));
        assertThat(events).hasSize(500).isSortedAccordingTo((one, other) -> (int) one - (int) other);
    }

    @Test
    void extremeDelaysNeitherOverflowNorHoldUpOthers() {
        PoolScheduler scheduler = scheduler(oneThread());
        ScheduledFuture<?> never = scheduler.schedule(note("never"), Long.MAX_VALUE, DAYS);
        ScheduledFuture<?> rate = scheduler.scheduleAtFixedRate(note("rate"), Long.MIN_VALUE, Long.MAX_VALUE, DAYS);
        ScheduledFuture<?> delay = scheduler.scheduleWithFixedDelay(note("delay"), -1, Long.MAX_VALUE, NANOSECONDS);
        ScheduledFuture<?> past = scheduler.schedule(note("past"), Long.MIN_VALUE, DAYS);
        resultOf(scheduler.schedule(NOTHING, 10, MILLISECONDS));

        assertThat(events).containsExactly("rate", "delay", "past");
        assertThat(List.of(never, rate, delay)).allMatch(job -> job.getDelay(DAYS) > 25_000 && job.compareTo(past) > 0);
    }

    @Test
    void runsNeverOverlapAndEachSeesTheLast() {
        PoolScheduler scheduler = scheduler(builder().prestart(true));
        AtomicInteger inside = new AtomicInteger();
        int[] plain = {0};
        CountDownLatch runs = new CountDownLatch(3_000);
        AtomicInteger counted = new AtomicInteger();
        scheduler.scheduleAtFixedRate(
                () -> {
                    if (inside.incrementAndGet() != 1 || ++plain[0] != counted.incrementAndGet()) {
                        events.add("overlap");
                    }
                    inside.decrementAndGet();
                    runs.countDown();
                },
                0,
                1,
                NANOSECONDS);
        await(runs);
        assertThat(events).isEmpty();
    }

    @Test
    void aFixedRateThatWasHeldUpRunsOnceAndCountsTheRest() {
        PoolScheduler scheduler = scheduler(oneThread());
        Gate pause = occupy(scheduler);
        long period = MILLISECONDS.toNanos(10);
        long scheduled = System.nanoTime();
        List<Long> starts = new ArrayList<>();
        CountDownLatch five = new CountDownLatch(5);
        ScheduledFuture<?> job = scheduler.scheduleAtFixedRate(
                JOB,
                () -> {
                    starts.add(System.nanoTime());
                    five.countDown();
                },
                0,
                period,
                NANOSECONDS);
        letPass(100);
        assertThat(row(scheduler).overdueNanos()).isGreaterThanOrEqualTo(10 * period);
        assertThat(scheduler.view().overdueJob())
                .hasValueSatisfying(late -> assertThat(late.name()).isEqualTo("job"));
        pause.open();
        await(five);
        job.cancel(false);
        resultOf(scheduler.submit(NOTHING));

        // The first run stands for ten turns, so the fifth cannot come before the fifteenth.
        assertThat(starts.get(4) - scheduled).isGreaterThanOrEqualTo(14 * period);
        assertThat(row(scheduler).missed()).isGreaterThanOrEqualTo(10);
    }

    // ---- Failures.

    @Test
    void eachPeriodicTaskThatThrowsEndsAndIsLogged() {
        PoolScheduler scheduler = scheduler(oneThread());
        ScheduledFuture<?> first = scheduler.scheduleAtFixedRate(JOB, this::explode, 0, 1, MILLISECONDS);
        ScheduledFuture<?> second = scheduler.scheduleWithFixedDelay(this::explode, 0, 1, MILLISECONDS);

        assertThat(List.of(failureOf(first), failureOf(second))).containsOnly(boom);
        assertThat(log.causes()).containsExactly(boom, boom);
        assertThat(log.messages().get(0)).contains("will not run 'job' again");
        assertThat(scheduler.getScheduledCount()).isZero();
        assertThat(row(scheduler).nextRun()).isNull();
        assertOutcomes(scheduler, Map.of(FAILED, 2));
    }

    @Test
    void aOneTimeFailureThatNobodyReadsIsLogged() {
        PoolScheduler scheduler = scheduler(oneThread());
        scheduler.schedule((Runnable) this::explode, 1, MILLISECONDS);
        assertOutcomes(scheduler, Map.of(FAILED, 1));
        scheduler.shutdown();
        awaitTerminated(scheduler);
        assertThat(log.causes()).containsExactly(boom);
    }

    @Test
    void aRunTimeoutEndsOneRunAndTheNextWaitsForItsReturn() {
        PoolScheduler scheduler = scheduler(builder());
        Gate stuck = stubbornGate();
        Gate next = stubbornGate();
        AtomicInteger runs = new AtomicInteger();
        Runnable task = () -> {
            if (runs.incrementAndGet() == 1) {
                stuck.run();
                throw boom;
            }
            next.run();
        };
        ScheduledFuture<?> job =
                scheduler.scheduleAtFixedRate(JOB.withRunTimeout(Duration.ofMillis(200)), task, 0, 1, MILLISECONDS);
        stuck.awaitInterrupt();
        letPass(20);
        assertThat(runs).hasValue(1);

        stuck.open();
        next.awaitEntered();
        assertThat(job.isDone()).isFalse();
        assertThat(row(scheduler).lastOutcome()).isEqualTo(EXPIRED);
        assertThat(row(scheduler).failuresInARow()).isOne();
        eventually(() -> assertThat(log.messages()).anyMatch(text -> text.contains("run-timeout of 200ms")));
    }

    @Test
    void timeoutsEndAOneTimeTasksFutureAndSkipAPeriodicRun() {
        PoolScheduler scheduler = scheduler(oneThread().queueTimeout(BRIEF));
        Gate busy = stubbornGate();
        ScheduledFuture<?> slow = scheduler.schedule(
                JOB.withRunTimeout(Duration.ofMillis(200)).withQueueTimeout(LONG), busy, 0, MILLISECONDS);
        CountDownLatch ran = new CountDownLatch(1);
        scheduler.scheduleWithFixedDelay(JOB, ran::countDown, 1, 1, MILLISECONDS);

        assertThat(failureOf(scheduler.schedule(NOTHING, 1, MILLISECONDS))).isInstanceOf(TimeoutException.class);
        assertThat(failureOf(slow)).isInstanceOf(TimeoutException.class);
        eventually(() -> assertThat(row(scheduler).failuresInARow()).isGreaterThan(1));
        busy.open();
        await(ran);
    }

    @Test
    void aRowTellsOfTheLastRunAndTheNext() {
        PoolScheduler scheduler = scheduler(oneThread());
        Instant before = Instant.now().minusMillis(1);
        scheduler.scheduleWithFixedDelay(JOB, Internals::markFailed, 0, 1, HOURS);
        eventually(() -> assertThat(row(scheduler).nextRun()).isAfter(before.plus(LONG)));

        JobStats row = row(scheduler);
        assertThat(row.lastRun()).isBetween(before, Instant.now());
        assertThat(row.lastOutcome()).isEqualTo(FAILED);
        assertThat(row.running()).isFalse();
        assertThat(row.overdueNanos()).isZero();
        assertThat(Internals.of(scheduler).isScheduler()).isTrue();
        eventually(() -> assertThat(Internals.of(scheduler).isIdle()).isTrue());
    }

    // ---- Cancelling, and room.

    @Test
    void cancellingFreesTheTaskAndTheTimerAndWakesWaiters() {
        PoolScheduler scheduler = scheduler(oneThread().listener(new PoolListener() {
            @Override
            public void taskEnded(Runnable task, Outcome outcome) {
                events.add(outcome);
            }
        }));
        scheduler.schedule(NOTHING, 1, HOURS);
        List<Future<?>> kept = new ArrayList<>();
        WeakReference<Object> once = submitHolding(task -> kept.add(scheduler.schedule(JOB, task, 1, HOURS)));
        WeakReference<Object> periodic =
                submitHolding(task -> kept.add(scheduler.scheduleAtFixedRate(JOB, task, 1, 1, HOURS)));
        Future<?> waiter = blocked(() -> kept.get(0).get());
        kept.forEach(future -> assertThat(future.cancel(false)).isTrue());

        assertThat(failureOf(waiter)).isInstanceOf(CancellationException.class);
        awaitCollected(once);
        awaitCollected(periodic);
        List<WeakReference<?>> timers =
                kept.stream().<WeakReference<?>>map(WeakReference::new).toList();
        kept.clear();
        timers.forEach(timer -> awaitCollected(timer));
        assertThat(events).containsExactly(CANCELLED, CANCELLED);
        assertThat(scheduler.snapshot().tasks())
                .singleElement()
                .satisfies(row -> assertThat(row.outcomes()).containsEntry(CANCELLED, 2L));
    }

    @Test
    void theCapacityIsExactAcrossThreadsAndLive() {
        PoolScheduler scheduler =
                scheduler(oneThread().queueCapacity(100).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        List<Future<?>> timers = new ArrayList<>();
        for (int thread = 0; thread < 10; thread++) {
            Runnable ten = () -> {
                for (int i = 0; i < 10; i++) {
                    timers.add(scheduler.schedule(NOTHING, 1, HOURS));
                }
            };
            resultOf(CompletableFuture.runAsync(ten, body -> new Thread(body).start()));
        }
        assertFull(scheduler);
        timers.get(0).cancel(false);
        scheduler.schedule(NOTHING, 1, HOURS);
        assertFull(scheduler);

        retune(scheduler, Setting.QUEUE_CAPACITY, 99);
        timers.get(1).cancel(false);
        assertFull(scheduler);
        retune(scheduler, Setting.QUEUE_CAPACITY, 100);
        scheduler.schedule(NOTHING, 1, HOURS);
        assertOutcomes(scheduler, Map.of(CANCELLED, 2, REJECTED, 3));
    }

    private void assertFull(PoolScheduler scheduler) {
        assertThatThrownBy(() -> scheduler.schedule(note("early"), 1, HOURS))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContainingAll("Pool '" + name + "'", "Raise queue-capacity");
    }

    @Test
    void dueTasksTakeRoomUntilTheyStart() {
        PoolScheduler scheduler = scheduler(oneThread().queueCapacity(2));
        Gate busy = occupy(scheduler);
        scheduler.schedule(NOTHING, 0, HOURS);
        Future<?> last = scheduler.schedule(() -> scheduler.schedule(NOTHING, 1, HOURS), 0, HOURS);
        assertFull(scheduler);
        busy.open();
        resultOf(last);
    }

    @Test
    void anAcceptedFiringIsNeverDroppedForLackOfRoom() {
        PoolScheduler scheduler =
                scheduler(oneThread().queueCapacity(3).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate busy = occupy(scheduler);
        Future<?> queued = scheduler.schedule(NOTHING, 0, MILLISECONDS);
        Future<?> later = scheduler.schedule(NOTHING, 30, MILLISECONDS);
        for (int i = 0; i < 5; i++) {
            scheduler.execute(NOTHING);
        }
        retune(scheduler, Setting.QUEUE_CAPACITY, 1);
        letPass(30);
        busy.open();
        resultOf(queued);
        resultOf(later);
    }

    // ---- Threads.

    @Test
    void aSlowJobHoldsUpNoOtherAndNoUsersCodeRunsOnTheTimer() {
        PoolScheduler scheduler = scheduler(builder()
                .coreSize(1)
                .maxSize(2)
                .queueCapacity(10)
                .threadFactory(body -> {
                    events.add(Thread.currentThread().getName());
                    return new Thread(body);
                })
                .taskDecorator(task -> {
                    events.add(Thread.currentThread().getName());
                    return task;
                }));
        Gate slow = gate();
        scheduler.scheduleAtFixedRate(slow, 1, 1, MILLISECONDS);
        slow.awaitEntered();
        resultOf(scheduler.schedule(NOTHING, 5, MILLISECONDS));
        assertThat(events).hasSize(4).noneMatch(thread -> thread.toString().startsWith("pool-timer"));
    }

    @Test
    void oneThreadStaysWhileATimerIsPending() {
        PoolScheduler scheduler = scheduler(builder().coreSize(0).maxSize(4).keepAlive(Duration.ofMillis(1)));
        Future<?> timer = scheduler.schedule(NOTHING, 1, HOURS);
        Gate first = occupy(scheduler);
        occupy(scheduler).open();
        first.open();
        letPass(30);
        eventually(() -> assertThat(scheduler.getPoolSize()).isOne());
        assertThat(first.thread().isDaemon()).isFalse();
        timer.cancel(false);
        eventually(() -> assertThat(scheduler.getPoolSize()).isZero());
    }

    @Test
    void aFiringWaitsForAThreadThatCannotStartYet() {
        AtomicInteger attempts = new AtomicInteger();
        PoolScheduler scheduler = scheduler(
                oneThread().threadFactory(body -> attempts.incrementAndGet() < 3 ? explode() : new Thread(body)));
        assertThat(resultOf(scheduler.schedule(() -> "ran", 1, MILLISECONDS))).isEqualTo("ran");
    }

    @Test
    void aDecoratorWrapsAJobOnceAndRunsAroundEachRun() {
        PoolScheduler scheduler = scheduler(oneThread().taskDecorator(task -> {
            events.add("wrapped");
            return () -> {
                events.add("around");
                task.run();
            };
        }));
        AtomicInteger runs = new AtomicInteger();
        Runnable twice = () -> {
            events.add("run");
            if (runs.incrementAndGet() == 2) {
                throw boom;
            }
        };
        failureOf(scheduler.scheduleWithFixedDelay(twice, 0, 1, MICROSECONDS));
        assertThat(events).containsExactly("wrapped", "around", "run", "around", "run");
    }

    // ---- Shutdown.

    @Test
    void shutdownFinishesWhatHasStartedOrIsDueAndCancelsTheRest() {
        PoolScheduler scheduler = scheduler(oneThread());
        Gate running = gate();
        Future<?> started = scheduler.scheduleAtFixedRate(running, 0, 1, MILLISECONDS);
        running.awaitEntered();
        Future<?> due = scheduler.schedule(note("due"), 1, NANOSECONDS);
        Future<?> duePeriodic = scheduler.scheduleAtFixedRate(note("periodic"), 0, 1, MILLISECONDS);
        Future<?> later = scheduler.schedule(note("later"), 1, HOURS);
        Future<?> laterPeriodic = scheduler.scheduleWithFixedDelay(note("later"), 1, 1, HOURS);
        scheduler.shutdown();
        assertThat(List.of(later, laterPeriodic)).allMatch(Future::isCancelled);
        running.open();
        awaitTerminated(scheduler);

        resultOf(due);
        assertThat(running.wasInterrupted()).isFalse();
        assertThat(events).containsExactlyInAnyOrder("due", "periodic");
        assertThat(List.of(started, duePeriodic)).allMatch(Future::isCancelled);
        assertOutcomes(scheduler, Map.of(SUCCEEDED, 3, CANCELLED, 2));
    }

    @Test
    void shutdownNowHandsBackEveryJobAndShutdownNowAndCancelEndsThem() {
        for (boolean cancels : List.of(false, true)) {
            PoolScheduler scheduler = scheduler(oneThread());
            Gate busy = occupy(scheduler);
            List<Future<?>> jobs = List.of(
                    scheduler.schedule(NOTHING, 0, HOURS),
                    scheduler.scheduleAtFixedRate(NOTHING, 0, 1, HOURS),
                    scheduler.schedule(NOTHING, 1, HOURS),
                    scheduler.scheduleAtFixedRate(NOTHING, 2, 1, HOURS));
            if (cancels) {
                scheduler.shutdownNowAndCancel();
            } else {
                List<Runnable> handedBack = scheduler.shutdownNow();
                assertThat(handedBack).isEqualTo(jobs);
                assertThat(jobs).noneMatch(Future::isDone);
                assertOutcomes(scheduler, Map.of(SUCCEEDED, 1, ABANDONED, 4));
                handedBack.forEach(Runnable::run);
            }
            busy.awaitInterrupt();
            assertThat(jobs).allMatch(Future::isCancelled);
            assertThat(scheduler.getScheduledCount()).isZero();
        }
        assertThat(log.messages()).isEmpty();
    }

    // ---- Bad input.

    @Test
    void refusesWhatASchedulerCannotHonour() {
        assertThatIllegalArgumentException()
                .isThrownBy(builder().queueType(QueueType.PRIORITY)::buildScheduler)
                .withMessageContainingAll(name, "queue-type", "priority", "Use fifo");
        assertThatIllegalArgumentException()
                .isThrownBy(builder().queueCapacity(0)::buildScheduler)
                .withMessageContainingAll("queue-capacity", "Use 1 or more");
        PoolScheduler scheduler = scheduler(builder());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scheduler.schedule(JOB.withKey(1), NOTHING, 1, HOURS))
                .withMessageContaining("cannot schedule a task with a key");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> scheduler.scheduleAtFixedRate(NOTHING, 1, 0, HOURS))
                .withMessageContainingAll(name, "period of 0");
        assertThat(scheduler.snapshot().submitted()).isZero();
    }

    @Test
    void aUsersHandlerGetsARefusedJobAndCannotRunItEarly() {
        PoolScheduler scheduler = scheduler(oneThread().rejectionHandler((task, pool) -> task.run()));
        scheduler.shutdown();
        assertThat(scheduler.schedule(note("early"), 1, HOURS).isCancelled()).isTrue();
        assertThat(events).isEmpty();
        assertOutcomes(scheduler, Map.of(REJECTED, 1));
    }

    @Test
    void removeCancelsAPendingJob() {
        PoolScheduler scheduler = scheduler(oneThread());
        ScheduledFuture<?> job = scheduler.schedule(NOTHING, 1, HOURS);

        assertThat(scheduler(oneThread()).remove((Runnable) job)).isFalse();
        assertThat(scheduler.remove((Runnable) job)).isTrue();

        assertThat(job.isCancelled()).isTrue();
        assertThat(scheduler.getScheduledCount()).isZero();
    }

    @Test
    void whoeverTakesAFiringFromTheQueueGetsItsJob() throws InterruptedException {
        PoolScheduler scheduler = scheduler(oneThread());
        occupy(scheduler);
        ScheduledFuture<?> job = scheduler.scheduleAtFixedRate(NOTHING, 0, 1, HOURS);

        assertThat((Object) scheduler.getQueue().take()).isSameAs(job);
        assertThat(scheduler.getScheduledCount()).isZero();
    }

    @Test
    void aThreadThatIsStartedForAFiringIsNoMoreADaemonThanTheFirst() {
        PoolScheduler scheduler = scheduler(sized(1, 2));
        boolean daemon = occupy(scheduler).thread().isDaemon();

        ScheduledFuture<Boolean> second =
                scheduler.schedule(() -> Thread.currentThread().isDaemon(), 20, MILLISECONDS);

        assertThat(List.of(daemon, resultOf(second))).containsOnly(false);
    }
}
