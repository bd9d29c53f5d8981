package dev.pool.core.internal.pool;

import static dev.pool.core.testing.Waits.await;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Examiner;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class TaskIdTest extends PoolFixture {
    private static TaskId longest(PoolExecutor pool) {
        PoolSnapshot snapshot = pool.snapshot();
        return TaskId.of(snapshot, snapshot.running().get(0));
    }

    private String advice(PoolExecutor pool) {
        return new Examiner(List.of(pool)).examine().get(name).get(0).fix();
    }

    @Test
    void onlyTheNamedTaskIsInterrupted() {
        PoolExecutor pool = build(builder().coreSize(2));
        Gate named = occupy(pool);
        Gate other = occupy(pool);

        assertThat(longest(pool).interruptIn(Internals.of(pool))).isTrue();

        named.awaitInterrupt();
        assertThat(other.thread().isInterrupted() || other.wasInterrupted()).isFalse();
    }

    @Test
    void aFutureFailsWithWhatItsTaskThrows() {
        PoolExecutor pool = build(oneThread());
        Future<?> future = pool.submit(() -> {
            new CountDownLatch(1).await();
            return 1;
        });
        eventually(() -> assertThat(pool.snapshot().longestRunNanos()).isPositive());

        longest(pool).interruptIn(Internals.of(pool));

        assertThat(failureOf(future)).isInstanceOf(InterruptedException.class);
    }

    @Test
    void theIdOfAnEndedTaskDoesNotReachTheNext() {
        PoolExecutor pool = build(oneThread());
        Gate first = occupy(pool);
        TaskId ended = longest(pool);
        Gate next = gate();
        pool.execute(next);
        first.open();
        next.awaitEntered();

        assertThat(ended.interruptIn(Internals.of(pool))).isFalse();
        assertThat(next.thread().isInterrupted() || next.wasInterrupted()).isFalse();
    }

    /** The sender is held between its check and its interrupt, and the task ends meanwhile. */
    @Test
    void anInterruptThatIsSlowToLandDoesNotReachTheNextTask() {
        CountDownLatch land = new CountDownLatch(1);
        PoolExecutor pool = build(oneThread().threadFactory(body -> new Thread(body) {
            @Override
            public void interrupt() {
                await(land);
                super.interrupt();
            }
        }));
        Gate first = occupy(pool);
        TaskId id = longest(pool);
        Gate next = gate();
        pool.execute(next);
        Future<Boolean> sent = Waits.blocked(() -> id.interruptIn(Internals.of(pool)));

        first.open();
        eventually(() -> assertThat(next.wasEntered()
                        || List.of(first.thread().getStackTrace()).toString().contains("awaitInterrupters"))
                .isTrue());
        land.countDown();

        assertThat(resultOf(sent)).isTrue();
        assertThat(next.thread().isInterrupted()).isFalse();
        next.open();
        resultOf(pool.submit(NOTHING));
        assertThat(next.wasInterrupted()).isFalse();
    }

    @Test
    void theAdviceOnAStuckTaskSaysWhatWasDoneToIt() {
        PoolExecutor pool = build(oneThread().stuckAfter(Duration.ofNanos(1)));
        Gate stuck = stubbornGate();
        pool.execute(stuck);
        stuck.awaitEntered();
        assertThat(advice(pool)).contains("Nothing will interrupt this task", "submitted from then on");

        retune(pool, Setting.RUN_TIMEOUT, LONG);
        assertThat(advice(pool)).contains("Nothing will interrupt this task", "submitted before it was set");

        longest(pool).interruptIn(Internals.of(pool));
        assertThat(advice(pool)).startsWith("It has been interrupted and still runs");

        stuck.open();
        occupy(pool);
        assertThat(advice(pool)).startsWith("Its run timeout will interrupt it.");
    }
}
