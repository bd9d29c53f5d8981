package dev.pool.core.stress;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.resultOf;
import static dev.pool.core.testing.Waits.soon;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolScheduler;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.testing.Invariants;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One scheduler of a random shape, under threads that schedule, cancel, retune and shut it down. */
final class SchedulerRound {
    private static final TaskOptions ONCE = TaskOptions.named("once");
    private static final TaskOptions PERIODIC = TaskOptions.named("periodic");
    private static final long FAR = Duration.ofHours(1).toNanos();

    /** One line of the ledger. */
    private final class Timer implements Runnable {
        final AtomicInteger inside = new AtomicInteger();
        final long delay;
        final long period;
        final int throwsAt;
        final boolean pauses;
        final long created = System.nanoTime();

        /** Plain, so that only the scheduler makes each run see the last. */
        int runs;

        Future<?> future;
        boolean cancelledByUs;

        Timer(SplittableRandom random) {
            delay = random.nextInt(8) == 0 ? FAR : (1L << random.nextInt(26)) - 1;
            period = random.nextInt(20) == 0 ? 1L << random.nextInt(10, 21) : 0;
            throwsAt = period != 0 || random.nextInt(20) == 0 ? 1 + random.nextInt(period == 0 ? 1 : 8) : -1;
            pauses = random.nextInt(100) == 0;
        }

        @Override
        public void run() {
            if (inside.incrementAndGet() != 1) {
                faults.add("two runs overlapped");
            }
            if (System.nanoTime() - created < delay + runs * period) {
                faults.add("a run started early");
            }
            if (pauses) {
                LockSupport.parkNanos(200_000);
            }
            boolean fails = ++runs >= throwsAt && throwsAt > 0;
            inside.decrementAndGet();
            if (fails) {
                throw new StressJob.Planted();
            }
        }
    }

    private final SplittableRandom random;
    private final PoolScheduler scheduler;
    private final int capacity;
    private final int ending;
    private final Queue<Timer> timers = new ConcurrentLinkedQueue<>();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final Set<Object> handedBack = ConcurrentHashMap.newKeySet();

    SchedulerRound(long seed) {
        random = new SplittableRandom(seed);
        capacity = 1 << random.nextInt(3, 13);
        ending = random.nextInt(3);
        PoolBuilder builder = PoolExecutor.builder("stress")
                .coreSize(random.nextInt(3))
                .maxSize(random.nextInt(2, 6))
                .keepAlive(Duration.ofNanos(1L << random.nextInt(14, 30)))
                .queueCapacity(capacity);
        if (random.nextInt(4) == 0) {
            builder.runTimeout(Duration.ofNanos(50_000)).queueTimeout(Duration.ofMillis(1));
        }
        if (random.nextInt(4) == 0) {
            builder.taskDecorator(task -> () -> task.run());
        }
        scheduler = builder.buildScheduler();
    }

    int submitted() {
        return timers.size();
    }

    /** Returns the ledger's counts of the one-time jobs, having held the scheduler's to them. */
    Map<Outcome, Long> run() {
        List<Future<?>> producers = new ArrayList<>();
        int each = 1 << random.nextInt(2, 11);
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            SplittableRandom own = random.split();
            producers.add(CompletableFuture.runAsync(() -> produce(own, each), body -> new Thread(body).start()));
        }
        producers.forEach(producer -> resultOf(producer));
        if (ending == 0) {
            // With no shutdown to fire them, all that come due must run, and each periodic one until it throws.
            for (Timer timer : timers) {
                assertThat(timer.future == null || timer.delay == FAR || soon(timer.future::isDone))
                        .as("a job ended")
                        .isTrue();
            }
        }
        scheduler.shutdown();
        Invariants.check(scheduler);
        assertThat(scheduler.getScheduledCount()).isZero();
        assertThat(faults).isEmpty();
        return audit();
    }

    private void produce(SplittableRandom random, int count) {
        List<Timer> own = new ArrayList<>();
        int stopAt = ending == 0 ? -1 : count - 1 - random.nextInt(Math.min(count, 20));
        for (int i = 0; i < count; i++) {
            if (i == stopAt && ending == 1) {
                scheduler.shutdown();
            } else if (i == stopAt) {
                scheduler
                        .shutdownNow()
                        .forEach(job -> assertThat(handedBack.add(job)).isTrue());
            }
            Timer timer = new Timer(random);
            own.add(timer);
            schedule(timer, random.nextBoolean());
            Timer recent = own.get(Math.max(0, i - random.nextInt(100)));
            if (random.nextInt(3) == 0 && recent.future != null) {
                recent.cancelledByUs |= recent.future.cancel(random.nextBoolean());
            }
            if (random.nextInt(200) == 0) {
                int resized = 1 + capacity / 2 + random.nextInt(capacity / 2);
                scheduler.retune(now -> now.with(Map.of(Setting.QUEUE_CAPACITY, resized)));
            }
        }
        timers.addAll(own);
    }

    private void schedule(Timer timer, boolean atRate) {
        try {
            if (timer.period == 0) {
                timer.future = scheduler.schedule(ONCE, timer, timer.delay, NANOSECONDS);
            } else if (atRate) {
                timer.future = scheduler.scheduleAtFixedRate(PERIODIC, timer, timer.delay, timer.period, NANOSECONDS);
            } else {
                timer.future =
                        scheduler.scheduleWithFixedDelay(PERIODIC, timer, timer.delay, timer.period, NANOSECONDS);
            }
        } catch (RejectedExecutionException refusal) {
            // It has no future.
        }
    }

    private Map<Outcome, Long> audit() {
        Map<Outcome, Long> ledger = new EnumMap<>(Outcome.class);
        long periodicRuns = 0;
        for (Timer timer : timers) {
            Outcome outcome = outcomeOf(timer);
            if (timer.period != 0) {
                periodicRuns += timer.runs;
                assertThat(outcome).isIn(REJECTED, ABANDONED, CANCELLED, FAILED);
                assertThat(outcome != FAILED || timer.runs >= timer.throwsAt).isTrue();
            } else {
                boolean ran = outcome == SUCCEEDED || outcome == FAILED;
                boolean mayHaveRun = outcome == EXPIRED || timer.cancelledByUs;
                assertThat(timer.runs)
                        .as("runs of one that %s", outcome)
                        .isBetween(ran ? 1 : 0, ran || mayHaveRun ? 1 : 0);
                ledger.merge(outcome, 1L, Long::sum);
            }
            assertThat(outcome != CANCELLED || timer.cancelledByUs || timer.delay == FAR || ending != 0)
                    .as("only we and the shutdown cancel")
                    .isTrue();
        }
        Map<Outcome, Long> counted = new EnumMap<>(Outcome.class);
        long periodicStarts = 0;
        for (TaskStats row : scheduler.snapshot().tasks()) {
            if (row.name().equals(ONCE.name())) {
                counted.putAll(row.outcomes());
            } else {
                periodicStarts = row.runTime().count();
            }
        }
        counted.values().removeIf(count -> count == 0);
        assertThat(counted).as("the scheduler's counts").isEqualTo(ledger);
        assertThat(periodicStarts).isGreaterThanOrEqualTo(periodicRuns);
        return ledger;
    }

    private Outcome outcomeOf(Timer timer) {
        if (timer.future == null || handedBack.contains((Object) timer.future)) {
            return timer.future == null ? REJECTED : ABANDONED;
        }
        try {
            assertThat(soon(timer.future::isDone)).as("a future is done").isTrue();
            timer.future.get();
            return SUCCEEDED;
        } catch (CancellationException e) {
            return CANCELLED;
        } catch (ExecutionException e) {
            assertThat(e.getCause()).isInstanceOfAny(TimeoutException.class, StressJob.Planted.class);
            return e.getCause() instanceof TimeoutException ? EXPIRED : FAILED;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return "ending " + ending + ": " + scheduler + " " + scheduler.settings();
    }
}
