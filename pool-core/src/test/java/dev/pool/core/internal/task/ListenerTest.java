package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CALLER_RAN;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.DISCARDED;
import static dev.pool.core.stats.Outcome.EXPIRED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolListener;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.testing.PoolFixture;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;

class ListenerTest extends PoolFixture {
    /** Passes each call on, as a tuple of its name and arguments. */
    private static PoolListener listener(Consumer<Tuple> calls) {
        return new PoolListener() {
            @Override
            public void beforeExecute(Thread worker, Runnable task) {
                calls.accept(tuple("before", task));
            }

            @Override
            public void afterExecute(Runnable task, Throwable thrown) {
                calls.accept(tuple("after", task, thrown));
            }

            @Override
            public void taskTimed(String task, long waitNanos, long runNanos) {
                calls.accept(tuple("timed", task, waitNanos >= 0 && runNanos >= 0));
            }

            @Override
            public void taskEnded(Runnable task, Outcome outcome) {
                calls.accept(tuple("ended", task, outcome));
            }

            @Override
            public void terminated() {
                calls.accept(tuple("terminated"));
            }
        };
    }

    @Test
    void hearsEachStepOfEachTask() {
        PoolExecutor pool = build(sized(1, 1).listener(listener(events::add)));
        Runnable fails = this::explode;

        pool.execute(fails);
        Future<?> future = pool.submit(TaskOptions.named("mail"), () -> 1);
        finish(pool);

        assertThat(events)
                .containsExactlyInAnyOrder(
                        tuple("before", fails),
                        tuple("after", fails, boom),
                        tuple("timed", TaskStats.UNNAMED, true),
                        tuple("ended", fails, FAILED),
                        tuple("before", future),
                        tuple("after", future, null),
                        tuple("timed", "mail", true),
                        tuple("ended", future, SUCCEEDED),
                        tuple("terminated"));
        assertThat(events)
                .containsSubsequence(
                        tuple("before", future),
                        tuple("after", future, null),
                        tuple("timed", "mail", true),
                        tuple("terminated"));
    }

    @Test
    void hearsTheOutcomeOfTasksThatNoWorkerRan() {
        PoolExecutor pool = build(oneThread().queueCapacity(1).listener(listener(events::add)));
        occupy(pool);
        events.clear();

        Future<?> expired = pool.submit(TaskOptions.NONE.withQueueTimeout(BRIEF), () -> 1);
        failureOf(expired);
        Future<?> cancelled = pool.submit(NOTHING);
        cancelled.cancel(false);
        Future<?> abandoned = pool.submit(NOTHING);
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(NOTHING));
        retune(pool, Setting.REJECTION_POLICY, RejectionPolicy.DISCARD);
        Future<?> discarded = pool.submit(NOTHING);
        retune(pool, Setting.REJECTION_POLICY, RejectionPolicy.CALLER_RUNS);
        Future<?> callerRan = pool.submit(NOTHING);
        pool.getQueue().poll();

        assertThat(events)
                .containsExactly(
                        tuple("ended", expired, EXPIRED),
                        tuple("ended", cancelled, CANCELLED),
                        tuple("ended", NOTHING, REJECTED),
                        tuple("ended", discarded, DISCARDED),
                        tuple("ended", callerRan, CALLER_RAN),
                        tuple("ended", abandoned, ABANDONED));
    }

    @Test
    void oneThatThrowsHarmsNoTaskNoThreadAndNoOtherListener() {
        PoolExecutor pool =
                build(sized(1, 1).listener(listener(call -> explode())).listener(listener(events::add)));

        pool.execute(NOTHING);
        assertThat(resultOf(pool.submit(() -> "ran"))).isEqualTo("ran");
        finish(pool);

        assertOutcomes(pool, Map.of(SUCCEEDED, 2));
        assertThat(events).hasSize(9);
        assertThat(uncaught).isEmpty();
        assertThat(log.causes()).containsExactly(boom);
    }
}
