package dev.pool.core.internal.pool;

import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class DrainTest extends PoolFixture {
    private static final TaskOptions ENDLESS = TaskOptions.named("loop").endless();

    @Test
    void endlessTasksAreInterruptedOrNeverStartedAndOthersGoOn() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate ordinary = occupy(pool);
        Gate running = gate();
        pool.execute(ENDLESS, running);
        running.awaitEntered();
        Future<?> queued = pool.submit(ENDLESS, note("started"));
        assertThat(pool.snapshot().running()).extracting(RunningTask::endless).containsExactlyInAnyOrder(false, true);

        Internals.of(pool).beginDrain();

        running.awaitInterrupt();
        assertOutcomes(pool, Map.of(CANCELLED, 2));
        eventually(() -> assertThat(queued).isCancelled());
        assertThat(events).isEmpty();
        assertThat(ordinary.wasInterrupted()).isFalse();
    }

    @Test
    void aChainOfFollowUpsEndsAtItsDepthAcrossPools() {
        PoolExecutor one = build(oneThread());
        PoolExecutor other = build(PoolExecutor.builder(name + "-other"));
        List.of(one, other).forEach(pool -> Internals.of(pool).beginDrain());

        bounce(one, other);

        assertOutcomes(one, Map.of(SUCCEEDED, BuiltPool.FOLLOW_UP_DEPTH / 2, REJECTED, 1));
        eventually(() -> assertThat(log.messages()).singleElement().asString().contains("shutting down", "16 tasks"));
    }

    private static void bounce(PoolExecutor to, PoolExecutor next) {
        to.submit(() -> bounce(next, to));
    }

    @Test
    void afterTheDrainHasEndedEndlessTasksRunAgain() {
        PoolExecutor pool = build(oneThread());
        Internals.of(pool).beginDrain();
        Internals.of(pool).endDrain();

        assertThat(resultOf(pool.submit(ENDLESS, () -> "ran"))).isEqualTo("ran");
    }

    @Test
    void aTaskThatStopsItsOwnPoolIsNeitherWaitedForNorInterrupted() {
        PoolExecutor pool = build(oneThread());

        Future<List<Object>> seen = pool.submit(
                () -> List.of(Internals.of(pool).isIdle(), pool.shutdownNowAndCancel(), Thread.interrupted()));

        assertThat(resultOf(seen)).containsExactly(true, Map.of(), false);
    }
}
