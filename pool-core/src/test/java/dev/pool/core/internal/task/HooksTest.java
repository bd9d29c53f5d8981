package dev.pool.core.internal.task;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskQueue;
import dev.pool.core.stats.RunState;
import dev.pool.core.testing.PoolFixture;
import java.util.ArrayList;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(PoolFixture.Kind.class)
class HooksTest extends PoolFixture {
    @Parameter
    Kind kind;

    /** The hook that throws, once. */
    private final AtomicReference<String> failing = new AtomicReference<>();

    private final class Hooked extends PoolExecutor {
        Hooked(BlockingQueue<Runnable> queue) {
            super(1, 1, 0, SECONDS, queue, threads);
        }

        Hooked(PoolBuilder builder) {
            super(builder);
        }

        @Override
        protected void beforeExecute(Thread worker, Runnable task) {
            called("before", worker.equals(Thread.currentThread()), task);
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            called("after", task, thrown);
        }

        @Override
        protected void terminated() {
            called("terminated", runState(), Thread.currentThread().isInterrupted());
        }

        private void called(String hook, Object first, Object second) {
            events.add(tuple(hook, first, second));
            if (hook.equals(failing.get())) {
                failing.set(null);
                throw boom;
            }
        }
    }

    private PoolExecutor hooked() {
        return track(kind == Kind.BUILT ? new Hooked(sized(1, 1)) : new Hooked(new TaskQueue<>(10)));
    }

    @Test
    void surroundEachTaskAndSeeWhatExecuteWasGiven() {
        PoolExecutor pool = hooked();
        Runnable returns = note("ran");
        Runnable fails = this::explode;

        pool.execute(returns);
        pool.execute(fails);
        Future<?> future = pool.submit(fails);
        finish(pool);

        assertThat(events)
                .containsExactly(
                        tuple("before", true, returns),
                        "ran",
                        tuple("after", returns, null),
                        tuple("before", true, fails),
                        tuple("after", fails, boom),
                        tuple("before", true, future),
                        tuple("after", future, null),
                        tuple("terminated", RunState.TIDYING, false));
    }

    @Test
    void aThrowingBeforeExecuteSkipsTheTaskAndKillsOnlyTheThread() {
        PoolExecutor pool = hooked();
        failing.set("before");

        Future<?> skipped = pool.submit(note("skipped"));
        resultOf(pool.submit(NOTHING));

        assertThat(new ArrayList<>(events)).doesNotContain("skipped", tuple("after", skipped, null));
        eventually(() -> assertThat(uncaught).containsExactly(boom));
        if (kind == Kind.BUILT) {
            assertThat(failureOf(skipped)).isSameAs(boom);
        }
    }

    @Test
    void aThrowingAfterExecuteKillsOnlyTheThread() {
        PoolExecutor pool = hooked();
        failing.set("after");

        assertThat(resultOf(pool.submit(() -> 1))).isOne();
        assertThat(resultOf(pool.submit(() -> 2))).isEqualTo(2);

        eventually(() -> assertThat(uncaught).containsExactly(boom));
    }

    @Test
    void aThrowingTerminatedStillEndsThePool() {
        PoolExecutor pool = hooked();
        failing.set("terminated");

        assertThatThrownBy(pool::shutdown).isSameAs(boom);

        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void terminatedRunsOnceAndUninterruptedHoweverManyShutDown() {
        for (int round = 0; round < 50; round++) {
            events.clear();
            PoolExecutor pool = hooked();
            pool.prestartCoreThread();

            CompletableFuture<Void> rival = CompletableFuture.runAsync(pool::shutdownNow);
            pool.shutdown();
            pool.shutdownNow();
            resultOf(rival);
            awaitTerminated(pool);

            assertThat(events).containsExactly(tuple("terminated", RunState.TIDYING, false));
        }
    }
}
