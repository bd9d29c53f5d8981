package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.stats.Outcome;
import dev.pool.spring.async.PoolTask;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;
import org.slf4j.MDC;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutor;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutorService;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;

/** Whatever an application puts around its executor sees what it sees on stock Boot, and costs no task its options. */
@Timeout(60)
class WrappedBeansTest {
    private static final String POOL = "applicationTaskExecutor";

    /** The wrapper for the next application. */
    private static volatile Function<ThreadPoolTaskExecutor, Executor> wrapper;

    /** A bean of its own, since Boot 4 hides the configurer in a wrapper. */
    static class Handled {
        final List<String> failures = new CopyOnWriteArrayList<>();
    }

    static class Wrapping implements AsyncConfigurer {
        @Autowired
        BeanFactory beans;

        @Override
        public Executor getAsyncExecutor() {
            return wrapper.apply(beans.getBean(POOL, ThreadPoolTaskExecutor.class));
        }

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, method, arguments) ->
                    beans.getBean(Handled.class).failures.add(method.getName() + ": " + failure.getMessage());
        }
    }

    @EnableAsync
    static class Mail {
        @Async
        public void send(Runnable work) {
            work.run();
        }

        @Async
        public CompletableFuture<String> render(Runnable work) {
            work.run();
            return completedFuture("rendered");
        }

        @Async
        public Future<String> fetch(Runnable work) {
            work.run();
            return completedFuture("fetched");
        }
    }

    static class Controlled {
        @Async
        @PoolTask(name = "post", key = "#account")
        public CompletableFuture<String> post(String account, Runnable work) {
            work.run();
            return completedFuture(account);
        }

        @Async
        @PoolTask(queueTimeout = "10ms")
        public CompletableFuture<String> fresh() {
            return completedFuture("");
        }

        @Async
        @PoolTask(queueTimeout = "10ms")
        public Future<String> freshPlain() {
            return completedFuture("");
        }

        @Async
        @PoolTask(runTimeout = "100ms")
        public CompletableFuture<String> brief(Runnable work) {
            work.run();
            return completedFuture("");
        }

        @Async
        @PoolTask(runTimeout = "100ms")
        public Future<String> briefPlain(Runnable work) {
            return brief(work);
        }
    }

    private static Executor proxy(ThreadPoolTaskExecutor pool, boolean subclass) {
        ProxyFactory factory = new ProxyFactory(pool);
        factory.setProxyTargetClass(subclass);
        factory.addAdvice((MethodInterceptor) call -> call.proceed());
        return (Executor) factory.getProxy();
    }

    static Stream<Named<Function<ThreadPoolTaskExecutor, Executor>>> wrappers() {
        return Stream.of(
                Named.of("none", pool -> pool),
                Named.of("a subclass proxy", pool -> proxy(pool, true)),
                Named.of("an interface proxy", pool -> proxy(pool, false)),
                Named.of("a spy", Mockito::spy),
                Named.of("Security's AsyncTaskExecutor", DelegatingSecurityContextAsyncTaskExecutor::new),
                Named.of("Security's Executor", DelegatingSecurityContextExecutor::new),
                Named.of(
                        "Security's ExecutorService",
                        pool -> new DelegatingSecurityContextExecutorService(pool.getThreadPoolExecutor())),
                Named.of("an Executor that submits", pool -> task -> pool.submit(Executors.callable(task))));
    }

    private static Scenario wrappedIn(Function<ThreadPoolTaskExecutor, Executor> chosen, int threads) {
        wrapper = chosen;
        return Scenario.of(Handled.class, Wrapping.class, Mail.class, Controlled.class)
                .with(Library.SECURITY)
                .properties(
                        "spring.task.execution.pool.core-size=" + threads,
                        "spring.task.execution.pool.max-size=" + threads);
    }

    private static Throwable failureOf(Future<?> call) throws Exception {
        try {
            throw new AssertionError("It gave " + call.get(20, SECONDS));
        } catch (ExecutionException failed) {
            return failed.getCause();
        }
    }

    @ParameterizedTest
    @MethodSource("wrappers")
    void callsEndAsOnStockBootAndAreCountedTrulyByName(Function<ThreadPoolTaskExecutor, Executor> chosen)
            throws Exception {
        Runnable failing = () -> {
            throw new IllegalStateException("no route");
        };
        wrappedIn(chosen, 1)
                .bothGive(List.of("rendered", "fetched", "no route", "no route", List.of("send: no route")), app -> {
                    Mail mail = app.bean(Mail.class);
                    mail.send(() -> {});
                    mail.send(failing);
                    List<Object> results = List.of(
                            mail.render(() -> {}).get(),
                            mail.fetch(() -> {}).get(),
                            failureOf(mail.render(failing)).getMessage(),
                            failureOf(mail.fetch(failing)).getMessage(),
                            app.bean(Handled.class).failures);
                    if (app.hasStarter()) {
                        Map<String, Long> each = Map.of("Mail.send", 1L, "Mail.render", 1L, "Mail.fetch", 1L);
                        assertThat(Counts.of(app, Outcome.SUCCEEDED)).isEqualTo(each);
                        assertThat(Counts.of(app, Outcome.FAILED)).isEqualTo(each);
                    }
                    return results;
                });
    }

    @ParameterizedTest
    @MethodSource("wrappers")
    void poolTaskHolds(Function<ThreadPoolTaskExecutor, Executor> chosen) throws Exception {
        wrappedIn(chosen, 2).withStarter(app -> {
            Controlled service = app.bean(Controlled.class);
            assertThat(failureOf(service.brief(new Hold()))).isInstanceOf(TimeoutException.class);
            assertThat(failureOf(service.briefPlain(new Hold()))).isInstanceOf(TimeoutException.class);

            CompletableFuture<String> second;
            try (Hold first = new Hold()) {
                service.post("a", first);
                second = service.post("a", () -> {});
                assertThat(service.post("b", () -> {}).get()).isEqualTo("b");
                assertThat(second).isNotDone();
                try (Hold busy = Hold.on(app.executor())) {
                    assertThat(failureOf(service.fresh())).hasMessageContainingAll("Controlled.fresh", "10ms");
                    assertThat(failureOf(service.freshPlain())).isInstanceOf(TimeoutException.class);
                }
            }
            assertThat(second.get()).isEqualTo("a");
            assertThat(Counts.of(app, Outcome.SUCCEEDED)).containsEntry("post", 3L);
            return null;
        });
    }

    @ParameterizedTest
    @MethodSource("wrappers")
    void aDiscardedCallFailsAndAWaitingOneCanBeCancelled(Function<ThreadPoolTaskExecutor, Executor> chosen)
            throws Exception {
        wrappedIn(chosen, 1)
                .properties("pool.queue-capacity=2", "pool.rejection-policy=discard")
                .withStarter(app -> {
                    Mail mail = app.bean(Mail.class);
                    AtomicInteger runs = new AtomicInteger();
                    try (Hold busy = Hold.on(app.executor())) {
                        List<Future<String>> waiting =
                                List.of(mail.render(runs::incrementAndGet), mail.fetch(runs::incrementAndGet));
                        assertThat(failureOf(mail.render(() -> {}))).isInstanceOf(RejectedExecutionException.class);
                        assertThat(failureOf(mail.fetch(() -> {}))).isInstanceOf(RejectedExecutionException.class);
                        for (Future<String> call : waiting) {
                            assertThat(call).isNotDone();
                            assertThat(call.cancel(true)).isTrue();
                            assertThat(call).isCancelled().isDone();
                            assertThatThrownBy(call::get).isInstanceOf(CancellationException.class);
                        }
                    }
                    assertThat(Counts.of(app, Outcome.DISCARDED)).containsOnlyKeys("Mail.render", "Mail.fetch");
                    assertThat(runs).hasValue(0);
                    return null;
                });
    }

    private static void callEach(App app) throws Exception {
        Mail mail = app.bean(Mail.class);
        mail.send(() -> {});
        mail.render(() -> {}).get();
        mail.fetch(() -> {}).get();
    }

    @Aspect
    static class Watching {
        final List<String> seen = new CopyOnWriteArrayList<>();

        @Before("execution(* org.springframework.core.task.AsyncTaskExecutor.submit*(..))")
        public void note(JoinPoint call) {
            seen.add(call.getSignature().getName() + "/" + call.getArgs().length);
        }
    }

    @Test
    void adviceOnSpringsSubmitMethodsSeesAsyncCalls() throws Exception {
        Scenario.of(Mail.class, Watching.class)
                .with(Library.ASPECTJ)
                .bothGive(List.of("submit/1", "submitCompletable/1", "submit/1"), app -> {
                    callEach(app);
                    return app.bean(Watching.class).seen;
                });
    }

    static class Spying implements BeanPostProcessor {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return name.equals(POOL) ? Mockito.spy(bean) : bean;
        }
    }

    @Test
    void aSpySeesAsyncCalls() throws Exception {
        Scenario.of(Mail.class, Spying.class).bothGive(true, app -> {
            callEach(app);
            Mockito.verify(app.executor(), Mockito.times(2)).submit(Mockito.<Callable<?>>any());
            Mockito.verify(app.executor()).submitCompletable(Mockito.<Callable<?>>any());
            return true;
        });
    }

    static class Decorating implements TaskDecorator {
        final List<Runnable> seen = new CopyOnWriteArrayList<>();

        @Override
        public Runnable decorate(Runnable task) {
            seen.add(task);
            return task;
        }
    }

    @Test
    void aDecoratorGetsExecutesOwnRunnableAndAFutureForSubmit() throws Exception {
        Scenario.of(Decorating.class).bothGive(List.of(true, true), app -> {
            Runnable task = () -> {};
            try (MDC.MDCCloseable request = MDC.putCloseable("request", "42")) {
                app.executor().execute(task);
            }
            app.executor().submit(task).get();
            List<Runnable> seen = app.bean(Decorating.class).seen;
            return List.of(seen.get(0) == task, seen.get(1) instanceof Future);
        });
    }

    static class ByHand {
        @Bean
        static AsyncAnnotationBeanPostProcessor asyncByHand(BeanFactory beans) {
            AsyncAnnotationBeanPostProcessor processor = new AsyncAnnotationBeanPostProcessor();
            processor.configure(() -> beans.getBean("second", Executor.class), null);
            return processor;
        }
    }

    static class Plain {
        @Async
        @PoolTask(name = "plain")
        public Future<String> thread() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    @Test
    void aProcessorMadeByHandKeepsItsExecutorAndPoolTask() throws Exception {
        Scenario.of(ByHand.class, Plain.class)
                .properties("pool.executors.second.max-size=1")
                .withStarter(app -> {
                    assertThat(app.bean(Plain.class).thread().get()).startsWith("second-");
                    return assertThat(Counts.of(app, Outcome.SUCCEEDED)).containsOnlyKeys("plain");
                });
    }

    @Test
    void aCallOnItsCallerDoesNotLendItsNameToWhatItSubmits() throws Exception {
        wrappedIn(pool -> new SyncTaskExecutor(), 1).withStarter(app -> {
            app.bean(Mail.class).send(() -> app.executor().execute(() -> {}));
            return assertThat(Counts.of(app, Outcome.SUCCEEDED)).hasSize(1).doesNotContainKey("Mail.send");
        });
    }
}
