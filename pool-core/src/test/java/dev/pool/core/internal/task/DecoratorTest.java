package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pool.core.PoolExecutor;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DecoratorTest extends PoolFixture {
    private PoolExecutor decoratedBy(UnaryOperator<Runnable> decorator) {
        return build(sized(1, 1).taskDecorator(decorator));
    }

    private UnaryOperator<Runnable> around(String label) {
        return task -> () -> {
            events.add("enter " + label);
            task.run();
            events.add("leave " + label);
        };
    }

    @Test
    void laterDecoratorsWrapEarlierOnes() {
        PoolExecutor pool = build(oneThread().taskDecorator(around("inner")).taskDecorator(around("outer")));

        pool.submit(note("task"));
        finish(pool);

        assertThat(events).containsExactly("enter outer", "enter inner", "task", "leave inner", "leave outer");
    }

    @Test
    void removeAndShutdownNowSeeTheUndecoratedTask() {
        PoolExecutor pool = decoratedBy(around("any"));
        occupy(pool);
        Runnable removed = note("removed");
        pool.execute(removed);
        pool.execute(NOTHING);

        assertThat(pool.remove(removed)).isTrue();
        assertThat(pool.shutdownNow()).containsExactly(NOTHING);
    }

    @Test
    void oneThatThrowsAtSubmissionRejectsTheTask() {
        PoolExecutor pool = decoratedBy(task -> explode());

        assertThatThrownBy(() -> pool.submit(NOTHING)).isSameAs(boom);

        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @Test
    void oneThatThrowsBeforeItsTaskFailsTheFuture() {
        PoolExecutor pool = decoratedBy(task -> this::explode);

        assertThat(failureOf(pool.submit(NOTHING))).isSameAs(boom);

        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @Test
    void oneThatSkipsItsTaskFailsTheFuture() {
        PoolExecutor pool = decoratedBy(task -> NOTHING);

        assertThat(failureOf(pool.submit(NOTHING))).hasMessageContaining("decorator");
        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @Test
    void oneThatReturnsWhileItsTaskRunsElsewhereDoesNotPassForASuccess() {
        Gate elsewhere = gate();
        PoolExecutor pool = decoratedBy(task -> () -> {
            new Thread(task).start();
            elsewhere.awaitEntered();
        });

        assertThat(failureOf(pool.submit(elsewhere::call))).hasMessageContaining("decorator");

        elsewhere.open();
        eventually(() -> assertThat(elsewhere.thread().isAlive()).isFalse());
        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @Test
    void oneCannotHideTheFailureOfAFuture() {
        PoolExecutor pool =
                decoratedBy(task -> () -> assertThat(catchThrowable(task::run)).isNull());

        Future<?> future = pool.submit(() -> explode());

        assertOutcomes(pool, Map.of(FAILED, 1));
        assertThat(failureOf(future)).isSameAs(boom);
    }

    @Test
    void oneGetsTheRunnableThatExecuteWasGivenAndForSubmitAFuture() {
        PoolExecutor pool = decoratedBy(task -> () -> {
            task.run();
            events.add(task instanceof Future<?> future ? resultOf(future) : task);
        });

        pool.execute(NOTHING);
        pool.submit(() -> "result");
        finish(pool);

        assertThat(events).containsExactly(NOTHING, "result");
    }
}
