package dev.pool.core.internal.pool;

import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.pool.core.PoolExecutor;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(PoolFixture.Kind.class)
class InvocationTest extends PoolFixture {
    @Parameter
    Kind kind;

    private PoolExecutor pool;

    @BeforeEach
    void twoThreads() {
        pool = pool(kind, 2, 2, 100);
    }

    @Test
    void submitGivesTheResultInEachForm() {
        assertThat(resultOf(pool.submit(() -> "called"))).isEqualTo("called");
        assertThat(resultOf(pool.submit(NOTHING, "fixed"))).isEqualTo("fixed");
        assertThat((Object) resultOf(pool.submit(NOTHING))).isNull();
    }

    @Test
    void aFailureComesBackAsItWasThrown() {
        List<Exception> failures =
                List.of(new IOException(), new CancellationException(), new CompletionException(boom));

        for (Exception failure : failures) {
            Future<?> future = pool.submit(() -> {
                throw failure;
            });
            assertThat(failureOf(future)).isSameAs(failure);
            assertThat(future).isNotCancelled();
        }
        assertThat(uncaught).isEmpty();
    }

    @Test
    void getTimesOutAndCanBeInterrupted() {
        Future<?> future = pool.submit(gate());

        assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> future.get(1, MILLISECONDS));
        Thread.currentThread().interrupt();
        assertThatExceptionOfType(InterruptedException.class).isThrownBy(future::get);
    }

    @Test
    void invokeAllReturnsFinishedFuturesInOrder() throws InterruptedException {
        List<Callable<String>> tasks = List.of(() -> "a", this::explode, () -> "c");

        for (List<Future<String>> futures : List.of(pool.invokeAll(tasks), pool.invokeAll(tasks, 1, HOURS))) {
            assertThat(futures).hasSize(3).allMatch(Future::isDone);
            assertThat(resultOf(futures.get(0)) + resultOf(futures.get(2))).isEqualTo("ac");
            assertThat(failureOf(futures.get(1))).isSameAs(boom);
        }
        assertThat(pool.invokeAll(List.<Callable<String>>of())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, 0, 20})
    void aTimedInvokeAllCancelsWhatIsUnfinished(long millis) throws InterruptedException {
        List<Callable<String>> tasks = List.of(stubbornGate()::call, stubbornGate()::call, stubbornGate()::call);

        assertThat(pool.invokeAll(tasks, millis, MILLISECONDS)).hasSize(3).allMatch(Future::isCancelled);
    }

    @Test
    void anInterruptedInvokeAllCancelsItsTasks() {
        Thread caller = Thread.currentThread();
        Gate gate = gate();
        List<Callable<String>> tasks = List.of(() -> {
            caller.interrupt();
            return gate.call();
        });

        assertThatExceptionOfType(InterruptedException.class).isThrownBy(() -> pool.invokeAll(tasks));

        gate.awaitInterrupt();
    }

    @Test
    void invokeAnyGivesASuccessAndCancelsTheRest() throws Exception {
        Gate loser = gate();
        List<Callable<String>> tasks = List.of(loser::call, this::explode, () -> {
            loser.awaitEntered();
            return "won";
        });

        assertThat(pool.invokeAny(tasks)).isEqualTo("won");

        loser.awaitInterrupt();
        assertThat(pool.invokeAny(List.<Callable<String>>of(() -> "timed"), 1, HOURS))
                .isEqualTo("timed");
    }

    @Test
    void invokeAnyFailsIfEveryTaskFailsOrNoneIsInTime() {
        List<Callable<String>> failing = List.of(this::explode, this::explode);
        List<Callable<String>> slow = List.of(gate()::call);

        assertThatExceptionOfType(ExecutionException.class)
                .isThrownBy(() -> pool.invokeAny(failing))
                .withCause(boom);
        assertThatExceptionOfType(TimeoutException.class).isThrownBy(() -> pool.invokeAny(slow, 5, MILLISECONDS));
    }

    @Test
    void refusesNoTasksAndNullTasks() {
        List<Callable<String>> withNull = Collections.singletonList(null);

        assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.<Callable<String>>of()));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAny(withNull));
        assertThatNullPointerException().isThrownBy(() -> pool.invokeAll(withNull));
    }

    @Test
    void servesCompletableFutureAndCompletionService() throws InterruptedException {
        ExecutorCompletionService<String> service = new ExecutorCompletionService<>(pool);
        service.submit(() -> "service");

        assertThat(resultOf(service.take())).isEqualTo("service");
        Future<Integer> staged = CompletableFuture.supplyAsync(() -> 1, pool).thenApplyAsync(one -> one + 1, pool);
        assertThat(resultOf(staged)).isEqualTo(2);
    }
}
