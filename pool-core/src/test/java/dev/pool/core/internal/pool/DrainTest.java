package dev.pool.core.internal.pool;

import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.internal.task.TaskFactory;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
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
    void aChainThatGoesOnForEverIsEndedAcrossPools() {
        PoolExecutor one = build(oneThread());
        PoolExecutor other = build(oneThread());
        List.of(one, other).forEach(pool -> Internals.of(pool).beginDrain());

        bounce(one, other);

        eventually(() -> assertThat(log.messages().toString()).contains("shutting down", "over 16 tasks"));
        assertThat(one.snapshot().count(REJECTED) + other.snapshot().count(REJECTED))
                .isOne();
        CompletableFuture<Integer> late = CompletableFuture.completedFuture(0);
        for (int stage = 0; stage < TaskFactory.FOLLOW_UP_DEPTH; stage++) {
            late = late.thenApplyAsync(done -> done + 1, one);
        }
        assertThat(resultOf(late)).isEqualTo(TaskFactory.FOLLOW_UP_DEPTH);
    }

    private static void bounce(PoolExecutor to, PoolExecutor next) {
        to.submit(() -> bounce(next, to));
    }

    @Test
    void aLongPipelineOfQuickStagesFinishes() {
        PoolExecutor pool = build(oneThread());
        CompletableFuture<Integer> first = new CompletableFuture<>();
        CompletableFuture<Integer> last = first;
        for (int stage = 0; stage < 200; stage++) {
            last = last.thenApplyAsync(done -> done + 1, pool);
        }

        Internals.of(pool).beginDrain();
        first.complete(0);

        assertThat(resultOf(last)).isEqualTo(200);
    }

    @Test
    void anEndlessTaskIsStoppedWhateverBecameOfItsFuture() {
        PoolExecutor pool = build(oneThread());
        Gate loop = gate();
        Future<?> cancelled = pool.submitCompletable(ENDLESS, loop);
        loop.awaitEntered();
        cancelled.cancel(true);
        FutureTask<?> foreign = new FutureTask<>(NOTHING, null);
        pool.execute(ENDLESS, foreign);

        Internals.of(pool).beginDrain();

        loop.awaitInterrupt();
        eventually(() -> assertThat((Future<?>) foreign).isCancelled());
    }

    @Test
    void aUsersQueueStillGetsItsOwnTasks() {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        PoolExecutor pool = build(oneThread().queue(queue));
        occupy(pool);

        Internals.of(pool).beginDrain();
        pool.execute(NOTHING);

        assertThat(queue).containsExactly(NOTHING);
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
