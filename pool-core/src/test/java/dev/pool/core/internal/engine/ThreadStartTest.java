package dev.pool.core.internal.engine;

import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.TaskQueue;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThreadStartTest extends PoolFixture {
    private enum Fault {
        FACTORY_THROWS("boom"),
        FACTORY_RETURNS_NULL("returned null"),
        START_RUNS_OUT_OF_MEMORY("native thread");

        final String says;

        Fault(String says) {
            this.says = says;
        }
    }

    private volatile Fault fault;

    private Thread newThread(Runnable body) {
        if (fault == null) {
            return threads.newThread(body);
        }
        return switch (fault) {
            case FACTORY_THROWS -> explode();
            case FACTORY_RETURNS_NULL -> null;
            case START_RUNS_OUT_OF_MEMORY ->
                new Thread(body) {
                    @Override
                    public synchronized void start() {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                };
        };
    }

    @ParameterizedTest
    @EnumSource
    void withNoThreadTheSubmitterHearsTheCauseAndThePoolRecovers(Fault planted) {
        PoolExecutor pool = build(oneThread().threadFactory(this::newThread).rejectionPolicy(RejectionPolicy.DISCARD));
        fault = planted;

        assertThatExceptionOfType(RejectedExecutionException.class)
                .isThrownBy(() -> pool.submit(note("refused")))
                .withMessageContaining("could not start a thread")
                .havingCause()
                .withMessageContaining(planted.says);
        eventually(() -> assertThat(pool.getPoolSize() + pool.getQueue().size()).isZero());
        fault = null;
        pool.execute(note("recovered"));

        assertOutcomes(pool, Map.of(REJECTED, 1, SUCCEEDED, 1));
        assertThat(events).containsExactly("recovered");
    }

    @ParameterizedTest
    @EnumSource
    void withAnotherThreadAliveTheTaskWaitsAndTheStartIsTriedAgain(Fault planted) {
        PoolExecutor pool = build(builder().coreSize(2).threadFactory(this::newThread));
        occupy(pool);
        fault = planted;

        Future<String> queued = pool.submit(() -> "ran");

        assertThat(log.causes()).singleElement().asString().contains(planted.says);
        fault = null;
        assertThat(resultOf(queued)).isEqualTo("ran");
    }

    @Test
    void queuedWorkOutlivesAFailedReplacementOfTheLastThreadEvenAfterShutdown() {
        PoolExecutor pool = build(oneThread().threadFactory(this::newThread));
        Gate gate = occupy(pool);
        pool.execute(this::explode);
        Future<String> queued = pool.submit(() -> "ran");
        pool.shutdown();

        fault = Fault.FACTORY_THROWS;
        gate.open();
        eventually(() -> assertThat(log.causes()).isNotEmpty());
        fault = null;

        assertThat(resultOf(queued)).isEqualTo("ran");
    }

    @Test
    void aFailedStartFreesTheKey() {
        PoolExecutor pool = build(oneThread().threadFactory(this::newThread));
        TaskOptions keyed = TaskOptions.NONE.withKey("key");
        fault = Fault.FACTORY_THROWS;
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(keyed, NOTHING));

        fault = null;

        assertThat(resultOf(pool.submit(keyed, () -> "ran"))).isEqualTo("ran");
    }

    @ParameterizedTest
    @EnumSource(names = {"FACTORY_THROWS", "START_RUNS_OUT_OF_MEMORY"})
    void aConstructedPoolThrowsTheCauseAndRollsItsCountBack(Fault planted) {
        PoolExecutor pool =
                track(new PoolExecutor(1, 1, 0, SECONDS, new TaskQueue<>(1), (ThreadFactory) this::newThread));
        fault = planted;

        assertThatThrownBy(() -> pool.execute(NOTHING)).hasMessageContaining(planted.says);

        assertThat(pool.getPoolSize()).isZero();
        fault = null;
        assertThat(resultOf(pool.submit(() -> "ran"))).isEqualTo("ran");
    }

    @Test
    void aConstructedPoolThatRunsOutOfMemoryAfterQueueingTakesTheTaskBack() {
        PoolExecutor pool = track(new PoolExecutor(0, 1, 1, HOURS, new TaskQueue<>(1), body -> {
            throw new OutOfMemoryError();
        }));

        assertThatThrownBy(() -> pool.execute(NOTHING)).isInstanceOf(OutOfMemoryError.class);

        assertThat(pool.getQueue()).isEmpty();
    }

    @Test
    void aConstructedPoolReplacesAWorkerOnceThereIsMemoryForThat() {
        AtomicInteger starts = new AtomicInteger();
        PoolExecutor pool = track(new PoolExecutor(1, 1, 1, HOURS, new TaskQueue<>(2), body -> {
            if (starts.incrementAndGet() == 2) {
                throw new OutOfMemoryError();
            }
            return threads.newThread(body);
        }));
        Gate gate = occupy(pool);
        pool.execute(this::explode);
        Future<String> queued = pool.submit(() -> "ran");

        gate.open();

        assertThat(resultOf(queued)).isEqualTo("ran");
    }
}
