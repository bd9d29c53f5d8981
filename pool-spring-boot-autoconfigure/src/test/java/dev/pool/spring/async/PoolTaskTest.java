package dev.pool.spring.async;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Apps;
import dev.pool.spring.Gate;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.config.TaskManagementConfigUtils;

@Timeout(60)
class PoolTaskTest {
    private final ApplicationContextRunner app = Apps.STARTER.withUserConfiguration(App.class);

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class App {}

    public record Posting(String account, Runnable work) {}

    static class Ledger {
        @Async
        @PoolTask(key = "#posting.account", name = "${ledger.task:post}")
        public CompletableFuture<Void> post(Posting posting) {
            posting.work().run();
            return completedFuture(null);
        }
    }

    static class Reports {
        @Async("reports")
        @PoolTask(priority = 5)
        public void urgent(Runnable work) {
            work.run();
        }

        @Async("reports")
        public CompletableFuture<Void> routine(Runnable work) {
            work.run();
            return completedFuture(null);
        }
    }

    @Async
    @PoolTask(runTimeout = "${quotes.timeout}")
    static class Quotes {
        public CompletableFuture<Void> slow(Runnable work) {
            work.run();
            return completedFuture(null);
        }

        @PoolTask(queueTimeout = "20ms")
        public Future<String> fresh() {
            return completedFuture("quote");
        }
    }

    @Test
    void callsWithEqualKeysRunInOrderAndOtherKeysDoNotWait() {
        app.withBean(Ledger.class).run(context -> {
            Ledger ledger = context.getBean(Ledger.class);
            List<String> order = new CopyOnWriteArrayList<>();
            Gate gate = new Gate();
            ledger.post(new Posting("a", gate));
            ledger.post(new Posting("a", () -> order.add("a1")));
            CompletableFuture<Void> last = ledger.post(new Posting("a", () -> order.add("a2")));
            ledger.post(new Posting("b", () -> order.add("b"))).get();
            assertThat(order).containsExactly("b");

            gate.open();
            last.get();
            assertThat(order).containsExactly("b", "a1", "a2");
            assertThat(defaultPool(context).getThreadPoolExecutor().snapshot().tasks())
                    .extracting(TaskStats::name)
                    .contains("post");
        });
    }

    @Test
    void aNullKeyIsRefusedAtTheCall() {
        app.withBean(Ledger.class)
                .run(context -> assertThatThrownBy(
                                () -> context.getBean(Ledger.class).post(new Posting(null, () -> {})))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll("#posting.account", "Ledger.post", "null"));
    }

    @Test
    void aHigherPriorityStartsFirst() {
        app.withBean(Reports.class)
                .withPropertyValues("pool.executors.reports.queue-type=priority", "pool.executors.reports.max-size=1")
                .run(context -> {
                    Reports reports = context.getBean(Reports.class);
                    List<String> order = new CopyOnWriteArrayList<>();
                    Gate gate = Gate.on(Apps.pool(context, "reports"));
                    CompletableFuture<Void> routine = reports.routine(() -> order.add("routine"));
                    reports.urgent(() -> order.add("first"));
                    reports.urgent(() -> order.add("second"));
                    gate.open();
                    routine.get();
                    assertThat(order).containsExactly("first", "second", "routine");
                });
    }

    @Test
    void timeoutsFailTheFutureAndAMethodsAnnotationReplacesItsClasss() {
        app.withBean(Quotes.class)
                .withPropertyValues("quotes.timeout=200ms", "pool.max-size=1")
                .run(context -> {
                    Quotes quotes = context.getBean(Quotes.class);
                    try (Gate busy = Gate.on(defaultPool(context))) {
                        assertThatThrownBy(quotes.fresh()::get)
                                .cause()
                                .isInstanceOf(TimeoutException.class)
                                .hasMessageContainingAll("Quotes.fresh", "queue-timeout of 20ms");
                    }
                    assertThatThrownBy(quotes.slow(new Gate())::get)
                            .cause()
                            .isInstanceOf(TimeoutException.class)
                            .hasMessageContainingAll("interrupted", "Quotes.slow", "run-timeout of 200ms");
                    assertThat(defaultPool(context).submit(() -> "free again").get(20, SECONDS))
                            .isEqualTo("free again");
                });
    }

    static class Inbox {
        @Async
        @PoolTask(endless = true)
        public void poll(Runnable loop) {
            loop.run();
        }
    }

    @Test
    void anEndlessMethodIsMarkedAsSuchAndInterruptedAsShutdownBegins() {
        app.withBean(Inbox.class).withPropertyValues("pool.shutdown-timeout=1h").run(context -> {
            Gate loop = new Gate();
            context.getBean(Inbox.class).poll(loop);
            loop.awaitEntered();
            assertThat(defaultPool(context).getThreadPoolExecutor().snapshot().running())
                    .singleElement()
                    .matches(RunningTask::endless);
            context.close();
            loop.awaitInterrupted();
        });
    }

    static class MisspeltKey {
        @Async
        @PoolTask(key = "#acount")
        public void post(String account) {}
    }

    static class KeyWithoutHash {
        @Async
        @PoolTask(key = "account")
        public void post(String account) {}
    }

    static class BrokenKey {
        @Async
        @PoolTask(key = "#account.(")
        public void post(String account) {}
    }

    static class NotAsync {
        @PoolTask(runTimeout = "1s")
        public void post() {}
    }

    static Stream<Arguments> mistakes() {
        String reports = "pool.executors.reports.";
        return Stream.of(
                Arguments.of(
                        Reports.class,
                        "pool.executors.report.core-size=1",
                        List.of("@Async('reports') on Reports.", "'report'", reports + "core-size")),
                Arguments.of(
                        Reports.class,
                        reports + "core-size=1",
                        List.of("Reports.urgent", reports + "queue-type to priority")),
                Arguments.of(Ledger.class, "pool.queue-type=linked", List.of("Ledger.post", "pool.queue-type to fifo")),
                Arguments.of(
                        Ledger.class,
                        "pool.rejection-policy=caller-runs",
                        List.of("Ledger.post", "pool.rejection-policy")),
                Arguments.of(Ledger.class, "spring.task.execution.mode=force", List.of("Ledger.post needs a pool")),
                Arguments.of(
                        Quotes.class, "quotes.timeout=5", List.of("Quotes.slow", "runTimeout = '5'", "no unit", "5s")),
                Arguments.of(Quotes.class, "quotes.timeout=-5s", List.of("Quotes.slow", "negative")),
                Arguments.of(MisspeltKey.class, "a=b", List.of("#acount", "no such parameter", "#account")),
                Arguments.of(KeyWithoutHash.class, "a=b", List.of("uses no argument", "#account")),
                Arguments.of(BrokenKey.class, "a=b", List.of("BrokenKey.post", "no SpEL expression")),
                Arguments.of(NotAsync.class, "a=b", List.of("NotAsync.post", "not @Async")));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void whatCannotBeHonouredStopsStartup(Class<?> bean, String property, List<String> words) {
        app.withBean(bean)
                .withPropertyValues(property)
                .run(context -> assertMistake(context).contains(words));
    }

    interface Accounts {
        Future<String> post(String account);
    }

    static class KeyedAccounts implements Accounts {
        @Async
        @PoolTask(key = "#account", name = "keyed")
        @Override
        public Future<String> post(String account) {
            return completedFuture(account);
        }
    }

    /** Wraps the asynchronous proxy in one of its own, before the starter sees the bean. */
    static class Wrapping implements BeanPostProcessor, Ordered {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof Accounts ? new ProxyFactory(bean).getProxy() : bean;
        }

        @Override
        public int getOrder() {
            return LOWEST_PRECEDENCE;
        }
    }

    @EnableAsync(order = 0)
    static class AsyncFirst {}

    /** Makes the bean before post-processors without an order are in place. */
    record Needing(Accounts accounts) implements BeanPostProcessor {}

    @ParameterizedTest
    @ValueSource(classes = {Wrapping.class, Needing.class})
    void holdsBehindAnInterfaceWhateverOtherPostProcessorsDo(Class<?> processor) {
        Apps.STARTER
                .withUserConfiguration(AsyncFirst.class, KeyedAccounts.class, processor)
                .run(context -> {
                    assertThat(context.getBean(Accounts.class).post("a").get()).isEqualTo("a");
                    assertThat(defaultPool(context)
                                    .getThreadPoolExecutor()
                                    .snapshot()
                                    .tasks())
                            .extracting(TaskStats::name)
                            .contains("keyed");
                });
    }

    @Test
    void isRefusedWhereAspectJWeavesAsync() {
        Apps.STARTER
                .withBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME, Object.class)
                .withBean(Ledger.class)
                .run(context -> assertMistake(context).contains("Ledger.post", "ASPECTJ"));
    }

    @Test
    void aLazyBeansMissingExecutorStopsStartupToo() {
        app.withBean(Reports.class, Reports::new, definition -> definition.setLazyInit(true))
                .run(context -> assertMistake(context).contains("@Async('reports')", "names no executor"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void whatCannotBeHonouredStopsStartupThoughTheBeanIsLazy(Class<?> bean, String property, List<String> words) {
        lazily(app, bean)
                .withPropertyValues(property)
                .run(context -> assertMistake(context).contains(words));
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Background {}

    @EnableAsync(annotation = Background.class)
    static class OwnAnnotation {}

    static class Backups {
        @Background
        @PoolTask(priority = 1)
        public void run() {}
    }

    @Test
    void aLazyBeanWithTheApplicationsOwnAsyncAnnotationIsCheckedAndNotCreated() {
        ApplicationContextRunner backups =
                lazily(Apps.STARTER.withUserConfiguration(OwnAnnotation.class), Backups.class);
        backups.run(context -> assertMistake(context).contains("Backups.run", "pool.queue-type to priority"));
        backups.withPropertyValues("pool.queue-type=priority")
                .run(context -> assertThat(context.getBeanFactory().containsSingleton("lazy"))
                        .isFalse());
    }

    private static ApplicationContextRunner lazily(ApplicationContextRunner runner, Class<?> bean) {
        RootBeanDefinition definition = new RootBeanDefinition(bean);
        definition.setLazyInit(true);
        return runner.withInitializer(
                context -> ((BeanDefinitionRegistry) context).registerBeanDefinition("lazy", definition));
    }
}
