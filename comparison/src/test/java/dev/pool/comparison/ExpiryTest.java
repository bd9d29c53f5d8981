package dev.pool.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.ExecutorsKt;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.future.FutureKt;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A pool-wide queue timeout must not drop a task whose waiter would never hear of it. */
@Timeout(60)
class ExpiryTest {
    private static Scenario oneThread(Class<?>... classes) {
        return Scenario.of(classes)
                .properties(
                        "spring.task.execution.pool.core-size=1",
                        "spring.task.execution.pool.max-size=1",
                        "pool.queue-timeout=20ms");
    }

    /** Queues a call behind a busy thread until a later task, which the pool may drop, has expired. */
    private static Object afterTheTimeout(App app, Callable<? extends Future<?>> caller) throws Exception {
        ThreadPoolTaskExecutor executor = (ThreadPoolTaskExecutor) app.executor();
        Future<?> call;
        try (Hold busy = Hold.on(executor)) {
            call = caller.call();
            await().pollInterval(Duration.ofMillis(2)).until(() -> executor.getQueueSize() == 1);
            if (app.hasStarter()) {
                assertThatThrownBy(executor.submitCompletable(() -> "later")::get)
                        .hasCauseInstanceOf(TimeoutException.class);
            }
        }
        return call.get(10, SECONDS);
    }

    static Stream<Named<Function<ThreadPoolTaskExecutor, Future<String>>>> callers() {
        Mono<String> work = Mono.fromCallable(() -> "done");
        return Stream.of(
                Named.of(
                        "subscribeOn",
                        executor -> work.subscribeOn(Schedulers.fromExecutor(executor))
                                .toFuture()),
                Named.of(
                        "publishOn",
                        executor -> work.hide()
                                .publishOn(Schedulers.fromExecutor(executor))
                                .toFuture()),
                Named.of(
                        "subscribeOn an ExecutorService",
                        executor -> work.subscribeOn(Schedulers.fromExecutorService(executor.getThreadPoolExecutor()))
                                .toFuture()),
                Named.of(
                        "a coroutine",
                        executor -> FutureKt.<String>future(
                                GlobalScope.INSTANCE,
                                ExecutorsKt.from(executor),
                                CoroutineStart.DEFAULT,
                                (scope, continuation) -> "done")),
                Named.of("supplyAsync", executor -> CompletableFuture.supplyAsync(() -> "done", executor)),
                Named.of(
                        "a completion service",
                        executor -> new ExecutorCompletionService<String>(executor).submit(() -> "done")),
                Named.of("a submit whose future is thrown away", executor -> {
                    CompletableFuture<String> own = new CompletableFuture<>();
                    executor.submit(() -> own.complete("done"));
                    return own;
                }));
    }

    @ParameterizedTest
    @MethodSource("callers")
    void aCallerThatWaitsOutOfSightGetsItsResult(Function<ThreadPoolTaskExecutor, Future<String>> caller)
            throws Exception {
        oneThread()
                .bothGive(
                        "done",
                        app -> afterTheTimeout(app, () -> caller.apply((ThreadPoolTaskExecutor) app.executor())));
    }

    @EnableAsync
    static class Secured implements AsyncConfigurer {
        @Autowired
        BeanFactory beans;

        @Override
        public Executor getAsyncExecutor() {
            return new DelegatingSecurityContextAsyncTaskExecutor(
                    beans.getBean("applicationTaskExecutor", AsyncTaskExecutor.class));
        }
    }

    static class Quotes {
        @Async
        public CompletableFuture<String> quote() {
            return completedFuture("done");
        }
    }

    @Test
    void asyncThroughSpringSecuritysExecutorGetsItsResult() throws Exception {
        oneThread(Secured.class, Quotes.class)
                .with(Library.SECURITY)
                .bothGive("done", app -> afterTheTimeout(app, app.bean(Quotes.class)::quote));
    }

    @RestController
    static class Pages {
        @GetMapping("/callable")
        Callable<String> callable() {
            return () -> "done";
        }

        @GetMapping("/stream")
        StreamingResponseBody stream() {
            return new ByteArrayInputStream("done".getBytes(UTF_8))::transferTo;
        }
    }

    @Test
    void springMvcGetsItsResults() throws Exception {
        oneThread(Pages.class).with(Library.MVC).bothGive(List.of("done", "done"), app -> {
            List<Object> bodies = new ArrayList<>();
            for (String path : List.of("/callable", "/stream")) {
                bodies.add(afterTheTimeout(app, () -> {
                    FutureTask<String> request = new FutureTask<>(() -> app.get(path));
                    new Thread(request).start();
                    return request;
                }));
            }
            return bodies;
        });
    }
}
