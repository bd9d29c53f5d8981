package dev.pool.core.internal.task;

import static dev.pool.core.stats.Outcome.CALLER_RAN;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolListener;
import dev.pool.core.TaskOptions;
import dev.pool.core.starter.Internals;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest extends PoolFixture {
    @Test
    void aFailureThatNobodyReadsIsCountedAndLoggedOnce() {
        PoolExecutor pool = build(oneThread());

        IntStream.range(0, 10).forEach(i -> pool.submit(TaskOptions.named("mail"), () -> explode()));

        assertOutcomes(pool, Map.of(FAILED, 10));
        eventually(() -> assertThat(log.causes()).containsExactly(boom));
        assertThat(log.messages().get(0)).contains("'mail'", "nobody has read");
    }

    @Test
    void aFailureThatIsReadOrHandledIsNotLogged() {
        PoolExecutor pool = build(oneThread());

        failureOf(pool.submit(TaskOptions.NONE, () -> explode()));
        Throwable staged = resultOf(
                pool.submitCompletable(TaskOptions.NONE, () -> explode()).handle((result, failure) -> failure));
        finish(pool);

        assertThat(staged).isInstanceOf(CompletionException.class).hasCause(boom);
        assertThat(log.messages()).isEmpty();
    }

    @Test
    void aRunnableThatThrowsIsCountedAndLogged() {
        PoolExecutor pool = build(oneThread());

        pool.execute(this::explode);
        pool.execute(TaskOptions.named("named"), this::explode);

        assertOutcomes(pool, Map.of(FAILED, 2));
        eventually(() -> assertThat(log.causes()).containsExactly(boom));
    }

    @Test
    void aTaskMarkedAsFailedIsCountedAndCostsNeitherALogLineNorTheThread() {
        PoolExecutor pool = build(oneThread());
        Runnable reported = Internals::markFailed;

        pool.execute(reported);
        pool.execute(TaskOptions.named("named"), reported);

        assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(name + "-1");
        finish(pool);
        assertOutcomes(pool, Map.of(FAILED, 2, SUCCEEDED, 1));
        assertThat(log.messages()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void someoneElsesFutureTaskIsCountedAsItEnded(boolean usersQueue) {
        PoolExecutor pool = build(usersQueue ? oneThread().queue(new LinkedBlockingQueue<>()) : oneThread());
        FutureTask<?> cancelled = new FutureTask<>(() -> 1);
        cancelled.cancel(false);

        Stream.of(cancelled, new FutureTask<>(() -> 1), new FutureTask<>(this::explode))
                .forEach(pool::execute);

        assertOutcomes(pool, Map.of(CANCELLED, 1, SUCCEEDED, 1, FAILED, 1));
    }

    @Test
    void anErrorAndAnExceptionThatCannotBePrintedBothEndTheirFutures() {
        PoolExecutor pool = build(oneThread());
        Error error = new StackOverflowError();
        @SuppressWarnings("serial")
        Exception unprintable = new Exception() {
            @Override
            public String getMessage() {
                return explode();
            }
        };

        Future<?> first = pool.submit(() -> {
            throw error;
        });
        Future<?> second = pool.submit(() -> {
            throw unprintable;
        });

        assertThat(failureOf(first)).isSameAs(error);
        eventually(() -> assertThat(second.isDone()).isTrue());
        assertOutcomes(pool, Map.of(FAILED, 2));
    }

    @Test
    void aQueueThatThrowsRejectsTheTask() {
        PoolExecutor pool = build(oneThread().queue(new PriorityBlockingQueue<>()));
        occupy(pool);

        assertThatExceptionOfType(ClassCastException.class).isThrownBy(() -> pool.execute(NOTHING));

        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    static Stream<Named<Consumer<CompletableFuture<?>>>> readers() {
        CompletableFuture<?> done = CompletableFuture.completedFuture(1);
        return Stream.of(
                named(
                        "exceptionNow",
                        future -> assertThat(((TaskFuture<?>) future).exceptionNow())
                                .isNotNull()),
                named("allOf and get", future -> failureOf(CompletableFuture.allOf(future, done))),
                named(
                        "allOf and join",
                        future -> assertThatThrownBy(CompletableFuture.allOf(future)::join)
                                .cause()),
                named("anyOf", future -> failureOf(CompletableFuture.anyOf(future, new CompletableFuture<>()))),
                named("thenCombine", future -> done.thenCombine(future, (left, right) -> left)),
                named("thenCompose", future -> done.thenCompose(any -> future)),
                named("getNow", future -> assertThatThrownBy(() -> future.getNow(null))));
    }

    @ParameterizedTest
    @MethodSource("readers")
    void aFailureThatIsReadAfterwardsIsNotLogged(Consumer<CompletableFuture<?>> reader) {
        PoolExecutor pool = build(oneThread());
        CompletableFuture<?> failed = pool.submitCompletable(TaskOptions.NONE, () -> explode());
        occupy(pool).open();
        Gate gate = occupy(pool);
        CompletableFuture<?> expired = pool.submitCompletable(TaskOptions.NONE.withQueueTimeout(BRIEF), NOTHING);
        eventually(() -> assertThat(expired).isDone());

        reader.accept(failed);
        reader.accept(expired);
        gate.open();
        finish(pool);

        assertThat(log.messages()).isEmpty();
    }

    @Test
    void aLateReaderGetsTheJdksOwnWrapper() {
        PoolExecutor pool = build(oneThread());
        CompletableFuture<?> failed = pool.submitCompletable(TaskOptions.NONE, () -> explode());
        occupy(pool);

        assertThat(resultOf(failed.<Throwable>handle((result, failure) -> failure)))
                .isExactlyInstanceOf(CompletionException.class)
                .hasCause(boom);
    }

    @Test
    void anExceptionWhoseMessageThrowsAnErrorStillReachesLaterStagesAndTheLog() {
        PoolExecutor pool = build(oneThread());
        @SuppressWarnings("serial")
        Exception unprintable = new Exception() {
            @Override
            public String getMessage() {
                throw new AssertionError();
            }
        };
        Callable<?> failing = () -> {
            throw unprintable;
        };
        Gate gate = occupy(pool);
        CompletableFuture<Boolean> later = pool.submitCompletable(TaskOptions.NONE, failing)
                .thenApply(result -> result)
                .handle((result, failure) -> failure.getCause() == unprintable);
        pool.submit(failing);
        pool.execute(new FutureTask<>(failing));

        gate.open();

        assertThat(resultOf(later)).isTrue();
        assertThat(resultOf(pool.submit(Thread::currentThread)).getName()).isEqualTo(name + "-1");
        finish(pool);
        assertOutcomes(pool, Map.of(FAILED, 3, SUCCEEDED, 2));
        assertThat(log.messages()).singleElement().asString().contains("nobody has read");
    }

    @Test
    void aTaskThatRunsOnAWorkerAsItsCallerDoesNotMarkTheWorkersOwnAsFailed() {
        PoolBuilder inline = PoolExecutor.builder(name + "-inline");
        Internals.of(inline).runInline();
        PoolExecutor inner = build(inline);
        PoolExecutor pool = build(oneThread());

        pool.execute(() -> inner.execute(Internals::markFailed));

        assertOutcomes(pool, Map.of(SUCCEEDED, 1));
        assertOutcomes(inner, Map.of(CALLER_RAN, 1));
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void anOutOfMemoryErrorIsReportedAndCostsNoThread(Kind kind) {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Thread worker = resultOf(pool.submit(Thread::currentThread));
        Error error = new OutOfMemoryError();

        pool.execute(() -> {
            throw error;
        });

        assertThat(resultOf(pool.submit(Thread::currentThread))).isSameAs(worker);
        assertThat(uncaught).containsExactly(error);
    }

    @Test
    void theFailureOfANestedJoinIsReadThroughAllOfToo() {
        PoolExecutor pool = build(oneThread());
        CompletableFuture<?> failed = pool.submitCompletable(
                TaskOptions.NONE, () -> CompletableFuture.failedFuture(boom).join());
        occupy(pool).open();

        assertThat(failureOf(CompletableFuture.allOf(failed))).isSameAs(boom);
        finish(pool);

        assertThat(log.messages()).isEmpty();
    }

    @Test
    void whatATaskThrowsIsLoggedBeforeThePoolTerminates() {
        PoolExecutor pool = build(oneThread().listener(new PoolListener() {
            @Override
            public void terminated() {
                events.addAll(log.causes());
            }
        }));
        Gate gate = occupy(pool);
        pool.execute(this::explode);

        pool.shutdown();
        gate.open();
        finish(pool);

        assertThat(events).containsExactly(boom);
    }
}
