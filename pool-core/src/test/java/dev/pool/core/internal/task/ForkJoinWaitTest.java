package dev.pool.core.internal.task;

import static dev.pool.core.testing.Waits.awaitParked;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForkJoinWaitTest extends PoolFixture {
    /** It has one thread, and throws where a wait asks for a spare. */
    private final ForkJoinPool callers = new ForkJoinPool(
            1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, false, 1, 1, 1, null, 1, TimeUnit.MINUTES);

    @ParameterizedTest
    @ValueSource(strings = {"get", "timed get", "invokeAll"})
    void aPlainFutureBlocksAForkJoinThreadAsAFutureTaskDoes(String how) {
        PoolExecutor pool = build(oneThread());
        Gate gate = gate();
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        FutureTask<String> call = new FutureTask<>(() -> {
            caller.complete(Thread.currentThread());
            return switch (how) {
                case "get" -> pool.submit(gate::call).get();
                case "timed get" -> pool.submit(gate::call).get(1, HOURS);
                default ->
                    pool.invokeAll(List.<Callable<String>>of(gate::call)).get(0).get();
            };
        });

        callers.execute(call);
        gate.awaitEntered();
        awaitParked(resultOf(caller));
        gate.open();

        assertThat(resultOf(call)).isEqualTo("opened");
        finish(callers);
    }

    @Test
    void aTimedWaitThereStillTimesOut() {
        Future<?> never = build(oneThread()).submit(gate());
        FutureTask<?> call = new FutureTask<>(() -> never.get(1, MILLISECONDS));

        callers.execute(call);

        assertThat(failureOf(call)).isInstanceOf(TimeoutException.class);
        finish(callers);
    }
}
