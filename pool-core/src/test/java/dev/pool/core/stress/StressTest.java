package dev.pool.core.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.Outcome;
import dev.pool.core.testing.Log;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Runs {@link StressRound}s until {@code pool.stress.tasks} tasks have been submitted. A seed fixes each round's pool
 * and each thread's operations, though not how they interleave.
 */
class StressTest {
    private static final long TASKS = Long.getLong("pool.stress.tasks", 400_000);
    private static final long SEED = Long.getLong("pool.stress.seed", 1);

    /** Most rounds are small, since the hardest races are at a pool's start and end. */
    private static final int LARGEST_ROUND_BITS = TASKS > 10_000_000 ? 18 : 14;

    @Test
    void nothingIsLostDoubledOrLeftOpen() throws InterruptedException {
        Log.silence();
        Map<Outcome, Long> totals = new EnumMap<>(Outcome.class);
        long tasks = 0;
        long seed = SEED;
        for (; tasks < TASKS; seed++) {
            StressRound round = new StressRound(seed, LARGEST_ROUND_BITS);
            try {
                round.run().forEach((outcome, count) -> totals.merge(outcome, count, Long::sum));
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("-Dpool.stress.seed=" + seed + ": " + round, failure);
            }
            tasks += round.submitted();
        }

        System.out.printf("%,d tasks in %,d pools: %s%n", tasks, seed - SEED, totals);
        assertThat(totals)
                .as("the run reached every outcome")
                .containsOnlyKeys(Outcome.values())
                .doesNotContainValue(0L);
    }

    /** A tenth as many, since each round waits for its timers. */
    @Test
    void noScheduledJobIsLostDoubledEarlyOrLeftOpen() {
        Log.silence();
        Map<Outcome, Long> totals = new EnumMap<>(Outcome.class);
        long seed = SEED;
        for (long jobs = 0; jobs < TASKS / 10; seed++) {
            SchedulerRound round = new SchedulerRound(seed);
            try {
                round.run().forEach((outcome, count) -> totals.merge(outcome, count, Long::sum));
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("-Dpool.stress.seed=" + seed + ": " + round, failure);
            }
            jobs += round.submitted();
        }

        System.out.printf("One-time jobs in %,d schedulers: %s%n", seed - SEED, totals);
        assertThat(totals.keySet())
                .as("the run reached every outcome of a job")
                .isEqualTo(EnumSet.complementOf(EnumSet.of(Outcome.CALLER_RAN, Outcome.DISCARDED)));
    }
}
