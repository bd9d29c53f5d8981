package dev.pool.spring.async;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Apps;
import dev.pool.spring.Gate;
import dev.pool.spring.PoolTaskExecutor;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@Timeout(60)
class AsyncCallsTest {
    private final ApplicationContextRunner app = Apps.STARTER.withUserConfiguration(App.class, Mail.class);
    private final ApplicationContextRunner tiny = app.withPropertyValues("pool.max-size=1", "pool.queue-capacity=1");

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class App implements AsyncConfigurer {
        static final List<String> handled = new CopyOnWriteArrayList<>();

        App() {
            handled.clear();
        }

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, method, arguments) ->
                    handled.add(method.getName() + Arrays.toString(arguments) + " " + failure.getMessage());
        }
    }

    static class Mail {
        @Async
        public void send(Runnable work) {
            work.run();
        }

        @Async
        public void bounce(String address) throws IOException {
            throw new IOException("no route");
        }

        @Async
        public <T> CompletableFuture<T> render(Callable<T> work) throws Exception {
            return completedFuture(work.call());
        }

        @Async
        public Future<String> fetch(Future<String> inner) {
            return inner;
        }
    }

    interface Store<T> {
        @Async
        CompletableFuture<T> save(T item);
    }

    static class Orders implements Store<String> {
        @Override
        public CompletableFuture<String> save(String item) {
            return completedFuture(item + " on " + Thread.currentThread().getName());
        }
    }

    private static Map<String, Long> counts(ApplicationContext context, Outcome outcome) {
        PoolExecutor pool = defaultPool(context).getThreadPoolExecutor();
        // A decorator's exception ends its thread, as in the JDK, and Awaitility would take that for its own failure.
        await().dontCatchUncaughtExceptions().pollInterval(Duration.ofMillis(2)).until(Internals.of(pool)::isIdle);
        return pool.snapshot().tasks().stream()
                .filter(row -> row.outcomes().get(outcome) > 0)
                .collect(Collectors.toMap(TaskStats::name, row -> row.outcomes().get(outcome)));
    }

    @Test
    void namesEachTaskForItsClassAndMethod() {
        app.run(context -> {
            Mail mail = context.getBean(Mail.class);
            mail.send(() -> {});
            mail.send(() -> {});
            assertThat(mail.render(() -> Thread.currentThread().getName()).get())
                    .startsWith("task-");
            assertThat(mail.fetch(completedFuture("inbox")).get()).isEqualTo("inbox");
            assertThat(counts(context, Outcome.SUCCEEDED))
                    .isEqualTo(Map.of("Mail.send", 2L, "Mail.render", 1L, "Mail.fetch", 1L));
        });
    }

    @Test
    @SuppressWarnings("unchecked")
    void namesAGenericInterfaceMethodForTheClassThatImplementsIt() {
        app.withBean(Orders.class).run(context -> {
            assertThat(context.getBean(Store.class).save("order").get()).isEqualTo("order on task-1");
            assertThat(counts(context, Outcome.SUCCEEDED)).isEqualTo(Map.of("Orders.save", 1L));
        });
    }

    interface Carrier {
        @Async
        Future<String> quote();
    }

    static Stream<Named<Carrier>> carriers() {
        MethodInterceptor answer = call -> completedFuture("4.90");
        ProxyFactory repository = new ProxyFactory(Carrier.class, answer);
        repository.setTarget(new Object());
        return Stream.of(
                Named.of("a lambda", () -> completedFuture("4.90")),
                Named.of("an anonymous class", new Carrier() {
                    @Override
                    public Future<String> quote() {
                        return completedFuture("4.90");
                    }
                }),
                Named.of("a JDK proxy, as of an HTTP client", (Carrier) Proxy.newProxyInstance(
                        Carrier.class.getClassLoader(),
                        new Class<?>[] {Carrier.class},
                        (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                                ? method.invoke(answer, arguments)
                                : completedFuture("4.90"))),
                Named.of("a proxy whose target lacks the method, as of a repository", (Carrier) repository.getProxy()));
    }

    @ParameterizedTest
    @MethodSource("carriers")
    void namesATaskForItsInterfaceWhereNoNamedClassImplementsIt(Carrier carrier) {
        app.withBean(Carrier.class, () -> carrier).run(context -> {
            assertThat(context.getBean(Carrier.class).quote().get()).isEqualTo("4.90");
            assertThat(counts(context, Outcome.SUCCEEDED)).isEqualTo(Map.of("Carrier.quote", 1L));
        });
    }

    @Test
    void aVoidCallOnAnUnwrappedPoolMakesNoFuture() {
        tiny.run(context -> {
            try (Gate busy = Gate.on(defaultPool(context))) {
                context.getBean(Mail.class).send(() -> {});
                assertThat(defaultPool(context).getThreadPoolExecutor().getQueue())
                        .singleElement()
                        .isNotInstanceOf(Future.class);
            }
        });
    }

    @Test
    void aVoidMethodThatThrowsCountsAsFailedAndReachesTheHandlerOnce() {
        tiny.run(context -> {
            Mail mail = context.getBean(Mail.class);
            mail.bounce("nobody");
            assertThat(counts(context, Outcome.FAILED)).isEqualTo(Map.of("Mail.bounce", 1L));
            assertThat(App.handled).containsExactly("bounce[nobody] no route");
            assertThat(mail.render(() -> Thread.currentThread().getName()).get())
                    .as("the same thread goes on")
                    .isEqualTo("task-1");
        });
    }

    @Test
    void aFailureReachesTheFutureAsItDoesInSpringAndNotTheHandler() {
        IOException failure = new IOException("no route");
        for (ApplicationContextRunner runner : List.of(app, Apps.STOCK.withUserConfiguration(App.class, Mail.class))) {
            runner.run(context -> {
                Mail mail = context.getBean(Mail.class);
                CompletableFuture<Object> thrown = mail.render(() -> {
                    throw failure;
                });
                assertThat(thrown.handle((value, seen) -> seen).get())
                        .isInstanceOf(CompletionException.class)
                        .cause()
                        .isSameAs(failure);
                assertThatThrownBy(mail.fetch(CompletableFuture.failedFuture(failure))::get)
                        .isInstanceOf(ExecutionException.class)
                        .cause()
                        .isSameAs(failure);
                assertThat(App.handled).isEmpty();
            });
        }
    }

    @Test
    void aReturnedFutureThatIsStillOpenHoldsTheThreadAsItDoesInSpring() {
        for (ApplicationContextRunner runner : List.of(app, Apps.STOCK.withUserConfiguration(App.class, Mail.class))) {
            runner.run(context -> {
                CompletableFuture<String> inner = new CompletableFuture<>();
                Future<String> outer = context.getBean(Mail.class).fetch(inner);
                await().pollInterval(Duration.ofMillis(2)).until(() -> inner.getNumberOfDependents() == 1);
                assertThat(context.getBean(ThreadPoolTaskExecutor.class).getActiveCount())
                        .isEqualTo(1);
                inner.complete("inbox");
                assertThat(outer.get()).isEqualTo("inbox");
            });
        }
    }

    @Test
    void cancellingInterruptsARunningMethodAndFreesAQueuedOnesPlace() {
        tiny.withPropertyValues("pool.interrupt-on-cancel=true").run(context -> {
            Mail mail = context.getBean(Mail.class);
            Gate gate = new Gate();
            CompletableFuture<Object> running = mail.render(Executors.callable(gate));
            gate.awaitEntered();

            assertThat(mail.render(() -> "queued").cancel(true)).isTrue();
            CompletableFuture<String> next = mail.render(() -> "next");
            assertThat(running.cancel(true)).isTrue();

            gate.awaitInterrupted();
            assertThat(next.get()).isEqualTo("next");
            assertThat(counts(context, Outcome.CANCELLED)).isEqualTo(Map.of("Mail.render", 2L));
        });
    }

    @Test
    void aRejectionNamesThePoolTheMethodAndTheKey() {
        tiny.run(context -> {
            Mail mail = context.getBean(Mail.class);
            try (Gate gate = Gate.on(defaultPool(context))) {
                mail.send(() -> {});
                assertThatThrownBy(() -> mail.render(() -> 1))
                        .isInstanceOf(TaskRejectedException.class)
                        .hasMessageContainingAll("'applicationTaskExecutor'", "'Mail.render'", "pool.max-size");
                assertThatThrownBy(() -> mail.send(() -> {})).isInstanceOf(TaskRejectedException.class);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"discard, 1", "discard-oldest, 0"})
    void aDiscardedCallsFutureFails(String policy, int dropped) {
        tiny.withPropertyValues("pool.rejection-policy=" + policy).run(context -> {
            Mail mail = context.getBean(Mail.class);
            Gate gate = Gate.on(defaultPool(context));
            List<CompletableFuture<Integer>> calls = List.of(mail.render(() -> 0), mail.render(() -> 1));
            assertThatThrownBy(calls.get(dropped)::get)
                    .cause()
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContainingAll("'applicationTaskExecutor'", policy);
            gate.open();
            assertThat(calls.get(1 - dropped).get()).isEqualTo(1 - dropped);
        });
    }

    @Test
    void theFutureFailsWhenADecoratorThrowsOrSkipsTheTask() {
        app.run(context -> {
            Mail mail = context.getBean(Mail.class);
            defaultPool(context).setTaskDecorator(task -> () -> {});
            assertThatThrownBy(mail.render(() -> 1)::get).hasMessageContaining("decorator returned without running");

            defaultPool(context).setTaskDecorator(task -> () -> {
                throw new IllegalStateException("no tenant");
            });
            assertThatThrownBy(mail.fetch(completedFuture(""))::get).hasRootCauseMessage("no tenant");
            assertThat(counts(context, Outcome.FAILED)).isEqualTo(Map.of("Mail.render", 1L, "Mail.fetch", 1L));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fifo", "priority", "array", "linked", "synchronous"})
    void everyQueueTypeServesAsyncAndSubmitAndIsBounded(String type) {
        int capacity = type.equals("synchronous") ? 0 : 6;
        app.withPropertyValues("pool.queue-type=" + type, "pool.queue-capacity=" + capacity, "pool.max-size=1")
                .run(context -> {
                    Mail mail = context.getBean(Mail.class);
                    PoolTaskExecutor pool = defaultPool(context);
                    List<Integer> order = new CopyOnWriteArrayList<>();
                    Gate gate = new Gate();
                    Future<?> first = mail.render(Executors.callable(gate));
                    gate.awaitEntered();
                    for (int i = 0; i < capacity; i += 3) {
                        int base = i;
                        mail.send(() -> order.add(base));
                        mail.render(() -> order.add(base + 1));
                        pool.submit(() -> order.add(base + 2));
                    }
                    assertThatThrownBy(() -> pool.submit(() -> 1)).isInstanceOf(TaskRejectedException.class);
                    gate.open();
                    first.get();
                    counts(context, Outcome.SUCCEEDED);
                    assertThat(order)
                            .isEqualTo(IntStream.range(0, capacity).boxed().toList());
                });
    }

    record Ranked(int rank, List<Integer> order) implements Runnable, Comparable<Ranked> {
        @Override
        public void run() {
            order.add(rank);
        }

        @Override
        public int compareTo(Ranked other) {
            return Integer.compare(rank, other.rank);
        }
    }

    @Test
    void aPriorityQueueOrdersComparableTasksThroughEveryWayInAndADecorator() {
        app.withPropertyValues("pool.queue-type=priority", "pool.max-size=1")
                .withBean(TaskDecorator.class, () -> task -> new FutureTask<>(task, null))
                .run(context -> {
                    PoolTaskExecutor pool = defaultPool(context);
                    List<Integer> order = new CopyOnWriteArrayList<>();
                    try (Gate gate = Gate.on(pool)) {
                        pool.execute(new Ranked(4, order));
                        pool.submit(new Ranked(3, order));
                        pool.submitCompletable(new Ranked(2, order));
                        pool.execute(new Ranked(1, order));
                    }
                    counts(context, Outcome.SUCCEEDED);
                    assertThat(order).containsExactly(1, 2, 3, 4);
                });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreadsRunUpToTheLimitAndTheRestQueue() {
        app.withPropertyValues("pool.virtual-threads=true", "pool.max-size=200").run(context -> {
            Mail mail = context.getBean(Mail.class);
            PoolTaskExecutor pool = defaultPool(context);
            assertThat(mail.render(() -> Thread.currentThread().toString()).get())
                    .contains("VirtualThread", "task-");
            counts(context, Outcome.SUCCEEDED);
            try (Gate gate = new Gate()) {
                IntStream.range(0, 250).forEach(i -> mail.send(gate));
                await().until(() -> pool.getActiveCount() == 200 && pool.getQueueSize() == 50);
            }
            assertThat(counts(context, Outcome.SUCCEEDED)).containsEntry("Mail.send", 250L);
            await().until(() -> pool.getPoolSize() == 0);
        });
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void virtualThreadsStopStartupOnAnOlderJava() {
        app.withPropertyValues("pool.virtual-threads=true")
                .run(context -> assertMistake(context).contains("pool.virtual-threads = 'true'", "Java 21"));
    }
}
