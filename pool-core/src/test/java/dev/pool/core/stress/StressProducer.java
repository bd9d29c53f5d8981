package dev.pool.core.stress;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.testing.Waits.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.testing.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;

/** One of the threads that submit a round's tasks, and between them do everything else that a user can. */
final class StressProducer extends Thread {
    private static final List<TaskOptions> NAMES = List.of(TaskOptions.named("a"), TaskOptions.named("b"));

    final List<StressJob> jobs = new ArrayList<>();
    private final StressRound round;
    private final PoolExecutor pool;
    private final SplittableRandom random;
    private final int count;
    private final int stopAt;
    private final StressJob.Lane[] lanes =
            Stream.generate(StressJob.Lane::new).limit(3).toArray(StressJob.Lane[]::new);

    /** It shuts the pool down before its task number {@code stopAt}, if there is one. */
    StressProducer(StressRound round, SplittableRandom random, int count, int stopAt) {
        this.round = round;
        this.pool = round.pool;
        this.random = random;
        this.count = count;
        this.stopAt = stopAt;
        setDaemon(true);
        setUncaughtExceptionHandler((thread, failure) -> round.faults.add(failure));
    }

    @Override
    public void run() {
        // Some producers meddle after every few tasks, and others mostly flood.
        int calm = count < 200 ? 3 : 20 << random.nextInt(5);
        for (int sequence = 0, late = 0; sequence < count && late < 10; sequence++) {
            if (sequence == stopAt) {
                round.stop();
            }
            StressJob job = new StressJob(sequence, behaviour());
            jobs.add(job);
            submit(job);
            Thread.interrupted();
            if (job.wasRejected() && pool.isShutdown()) {
                late++;
            } else if (job.wasRejected() && count > 2000) {
                letTheWorkersCatchUp();
            }
            if (random.nextInt(calm) == 0) {
                meddle(jobs.get(Math.max(0, sequence - random.nextInt(4))));
            }
        }
    }

    /** Or most of a large round would be rejections. */
    private void letTheWorkersCatchUp() {
        assertThat(soon(() ->
                        pool.getQueue().remainingCapacity() >= pool.getQueue().size()))
                .as("the queue moves")
                .isTrue();
    }

    private StressJob.Behaviour behaviour() {
        return switch (random.nextInt(Math.min(count * 2 + 20, 4000))) {
            case 0 -> StressJob.Behaviour.THROW;
            case 1 -> StressJob.Behaviour.PAUSE;
            case 2, 3, 4, 5 -> StressJob.Behaviour.REPORT;
            case 6, 7, 8, 9 -> StressJob.Behaviour.INTERRUPT_SELF;
            default -> StressJob.Behaviour.RETURN;
        };
    }

    private void submit(StressJob job) {
        job.mayExpire = round.poolTimeouts;
        try {
            switch (round.built ? random.nextInt(16) : 15) {
                case 0, 1 -> job.future = pool.submit(job, job);
                case 2, 3 -> job.future = pool.submit(options(job, true), Executors.callable(job, job));
                case 4 -> job.future = pool.submitCompletable(options(job, true), Executors.callable(job, job));
                case 5, 6, 7 -> pool.execute(options(job, round.listening), job);
                case 8 -> {
                    job.given = new StressJob.Foreign(job);
                    pool.execute(job.given);
                }
                case 9 -> {
                    if (!pool.getQueue().offer(job)) {
                        job.handBack(REJECTED);
                    }
                }
                default -> pool.execute(job);
            }
        } catch (RejectedExecutionException refusal) {
            job.handBack(REJECTED);
            if (refusal.getMessage().contains("block-timeout of " + Waits.LIMIT.toSeconds() + "s")) {
                throw new AssertionError("A blocked submitter was never woken", refusal);
            }
        } catch (StressJob.Planted fromCallerRuns) {
            // The job has recorded its own run.
        }
        if (job.future != null) {
            job.given = (Runnable) job.future;
        }
    }

    private TaskOptions options(StressJob job, boolean expiryCanBeSeen) {
        TaskOptions options = NAMES.get(random.nextInt(NAMES.size()));
        if (round.type == QueueType.PRIORITY) {
            options = options.withPriority(random.nextInt(-2, 3));
        }
        if (round.keyed && random.nextBoolean()) {
            job.lane = lanes[random.nextInt(lanes.length)];
            options = options.withKey(job.lane);
        }
        if (expiryCanBeSeen && random.nextInt(Math.min(count + 1, 200)) == 0) {
            job.mayExpire = true;
            Duration timeout = Duration.ofNanos(1L << random.nextInt(8, 22));
            options = random.nextBoolean() ? options.withQueueTimeout(timeout) : options.withRunTimeout(timeout);
        }
        return options;
    }

    private void meddle(StressJob recent) {
        switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> {
                if (recent.future != null) {
                    recent.future.cancel(random.nextBoolean());
                }
            }
            case 4 -> {
                if (pool.remove(recent.given) && recent.future == null) {
                    recent.handBack(CANCELLED);
                }
            }
            case 5 -> round.handBack(pool.getQueue().poll(), ABANDONED);
            case 6 -> round.resize(random);
            case 7 -> round.interruptSomeone(random);
            case 8 -> round.look(random);
            default -> {
                if (recent.future != null && !soon(recent.future::isDone)) {
                    throw new AssertionError("A future did not end: " + pool);
                }
            }
        }
    }
}
