package dev.pool.core.testing;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunState;
import dev.pool.core.stats.TaskStats;
import java.util.Map;

/** What must hold of any pool once it has terminated, whatever was done to it. */
public final class Invariants {
    private Invariants() {}

    public static void check(PoolExecutor pool) {
        awaitTerminated(pool);
        assertThat(pool.runState()).isEqualTo(RunState.TERMINATED);
        assertThat(pool.getPoolSize()).as("threads").isZero();
        assertThat(pool.getActiveCount()).as("active threads").isZero();
        assertThat(pool.getQueue().size()).as("queue size").isZero();
        assertThat(pool.getQueue().iterator().hasNext())
                .as("a task is left in the queue")
                .isFalse();
        assertThat(pool.getTaskCount()).isEqualTo(pool.getCompletedTaskCount());
        if (pool.getQueue().getClass().getSimpleName().equals("QueueView")) {
            checkCounts(pool);
        }
    }

    private static void checkCounts(PoolExecutor pool) {
        // A thread that cancels or expires a task may still be counting it.
        assertThat(soon(Internals.of(pool)::isIdle))
                .as(() -> "every task ended: " + pool.snapshot())
                .isTrue();
        PoolSnapshot end = pool.snapshot();
        assertThat(sum(end.outcomes()))
                .as("outcomes %s against submissions", end.outcomes())
                .isEqualTo(end.submitted());
        assertThat(end.running()).isEmpty();
        assertThat(end.oldestWaitNanos()).isZero();
        assertThat(end.runTime().count()).as("timed tasks").isEqualTo(pool.getCompletedTaskCount());
        assertThat(pool.getQueue().remainingCapacity())
                .as("room given back")
                .isEqualTo(end.settings().queueCapacity());
        long byName = 0;
        for (TaskStats row : end.tasks()) {
            assertThat(row.queued() + row.running())
                    .as("unfinished tasks named %s", row.name())
                    .isZero();
            byName += sum(row.outcomes());
        }
        assertThat(byName).as("outcomes by name").isEqualTo(end.submitted());
    }

    private static long sum(Map<Outcome, Long> outcomes) {
        return outcomes.values().stream().mapToLong(Long::longValue).sum();
    }
}
