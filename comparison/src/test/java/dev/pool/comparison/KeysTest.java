package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.task.SimpleAsyncTaskExecutorCustomizer;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A key does what it says, and moves nobody's work. Stock Boot ignores the keys, and so shows where work belongs. */
@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class KeysTest {
    private static final String KEY = "pool.core-size=3";
    private static final String NAMED = "pool.executors.mail.core-size=1";
    private static final String VIRTUAL = "spring.threads.virtual.enabled=true";

    @EnableAsync
    static class Work {
        @Async
        public <T> CompletableFuture<T> call(Callable<T> task) throws Exception {
            return completedFuture(task.call());
        }
    }

    private static String threads() {
        return Thread.currentThread().getName().replaceAll("\\d+$", "");
    }

    private static String threadsOfAsync(App app) throws Exception {
        return app.bean(Work.class).call(KeysTest::threads).get();
    }

    private static long warnings(CapturedOutput log) {
        return log.getAll()
                .lines()
                .filter(line -> line.contains("WARN") && line.contains("Nothing uses pool."))
                .count();
    }

    static class SecuredExecutor {
        @Bean
        ThreadPoolTaskExecutor threads() {
            return new ThreadPoolTaskExecutor();
        }

        @Bean
        TaskExecutor taskExecutor(ThreadPoolTaskExecutor threads) {
            return new DelegatingSecurityContextAsyncTaskExecutor(threads);
        }
    }

    @Test
    void aSecurityWrapperKeepsTheUser(CapturedOutput log) throws Exception {
        Scenario.of(Work.class, SecuredExecutor.class).properties(KEY, NAMED).bothGive("ada on threads-", app -> {
            SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("ada", ""));
            try {
                return app.bean(Work.class)
                        .call(() -> SecurityContextHolder.getContext()
                                        .getAuthentication()
                                        .getName() + " on " + threads())
                        .get();
            } finally {
                SecurityContextHolder.clearContext();
            }
        });
        assertThat(warnings(log)).isEqualTo(1);
    }

    static class Synchronous {
        @Bean
        TaskExecutor sameThread() {
            return new SyncTaskExecutor();
        }
    }

    record Injected(Executor executor) {}

    @Test
    void theOnlyExecutorBeanGetsAsyncCallsAndIsInjectedByType() throws Exception {
        Scenario.of(Work.class, Synchronous.class, Injected.class)
                .properties(KEY, NAMED)
                .bothGive(
                        List.of(threads(), SyncTaskExecutor.class, SyncTaskExecutor.class),
                        app -> List.of(
                                threadsOfAsync(app),
                                app.bean(Injected.class).executor().getClass(),
                                app.bean(Executor.class).getClass()));
    }

    @RestController
    static class Slow {
        @GetMapping("/")
        Callable<String> thread() {
            return KeysTest::threads;
        }
    }

    @Test
    void mvcKeepsItsExecutor() throws Exception {
        Scenario scenario =
                Scenario.of(Slow.class, Synchronous.class).with(Library.MVC).properties(KEY);
        scenario.bothGive("MvcAsync", app -> app.get("/"));
    }

    @EnableScheduling
    static class HandlerOnly implements AsyncConfigurer {}

    @Test
    void aConfigurerThatNamesNoExecutorGetsWhatItGotBefore() throws Exception {
        Scenario scenario = Scenario.of(Work.class, HandlerOnly.class).properties(KEY, NAMED);
        scenario.bothGive(scenario.onStock(KeysTest::threadsOfAsync), KeysTest::threadsOfAsync);
    }

    static class OwnKeys {
        @Bean
        ThreadPoolTaskExecutor own(
                @Value("${pool.corePoolSize}") int core,
                @Value("${pool.queueCapacity}") int capacity,
                @Value("${pool.keepAlive}") int keepAlive) {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setCorePoolSize(core);
            executor.setQueueCapacity(capacity);
            executor.setKeepAliveSeconds(keepAlive);
            return executor;
        }
    }

    private static Scenario withOwnKeys(Class<?>... classes) {
        return Scenario.of(classes)
                .properties(
                        "pool.corePoolSize=2",
                        "pool.queueCapacity=1",
                        "pool.keepAlive=60",
                        "pool.ignore-unknown-keys=true");
    }

    @Test
    void theApplicationsOwnKeysStayItsOwn(CapturedOutput log) throws Exception {
        withOwnKeys(Work.class, OwnKeys.class)
                .bothGive(
                        List.of("own-", 60),
                        app -> List.of(
                                threadsOfAsync(app),
                                app.bean(ThreadPoolTaskExecutor.class).getKeepAliveSeconds()));
        assertThat(warnings(log)).isZero();
    }

    @Test
    void theyDoNotBoundBootsExecutorWhereTheApplicationsIsNoBean() throws Exception {
        withOwnKeys()
                .bothGive(true, app -> app.bean(ThreadPoolTaskExecutor.class).getQueueCapacity() > 1000);
    }

    static class OwnFile {
        @Bean
        static PropertySourcesPlaceholderConfigurer placeholders() {
            Properties file = new Properties();
            file.putAll(Map.of(
                    "threads", "5",
                    "spring.task.execution.pool.core-size", "${threads}",
                    "spring.task.execution.thread-name-prefix", "overridden-",
                    "pool.max-size", "9",
                    "pool.executors.mail.core-size", "${threads}"));
            PropertySourcesPlaceholderConfigurer configurer = new PropertySourcesPlaceholderConfigurer();
            configurer.setProperties(file);
            return configurer;
        }
    }

    @Test
    void aPlaceholderConfigurersKeysAreHonouredBeneathTheEnvironments() throws Exception {
        Scenario scenario =
                Scenario.of(Work.class, OwnFile.class).properties("spring.task.execution.thread-name-prefix=env-");
        scenario.bothGive(
                List.of("env-", 5),
                app -> List.of(
                        threadsOfAsync(app),
                        app.bean(ThreadPoolTaskExecutor.class).getCorePoolSize()));
        List<Integer> sizes = scenario.withStarter(app -> List.of(
                app.bean(ThreadPoolTaskExecutor.class).getMaxPoolSize(),
                app.context().getBean("mail", ThreadPoolTaskExecutor.class).getCorePoolSize()));
        assertThat(sizes).containsExactly(9, 5);
    }

    static class ChangedBuilder {
        @Bean
        static BeanPostProcessor renames() {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return bean instanceof ThreadPoolTaskExecutorBuilder builder
                            ? builder.threadNamePrefix("changed-")
                            : bean;
                }
            };
        }
    }

    @Test
    void aPostProcessorOfBootsBuilderStillHasItsSay() throws Exception {
        Scenario.of(Work.class, ChangedBuilder.class).bothGive("changed-", app -> threadsOfAsync(app));
    }

    static class OwnBuilder {
        @Bean
        ThreadPoolTaskExecutorBuilder builder() {
            return new ThreadPoolTaskExecutorBuilder().threadNamePrefix("built-");
        }
    }

    @Test
    void theApplicationsOwnBuilderStillMakesOneThread() throws Exception {
        Scenario.of(Work.class, OwnBuilder.class)
                .properties("spring.task.execution.pool.core-size=4")
                .bothGive(
                        List.of("built-", 1),
                        app -> List.of(
                                threadsOfAsync(app),
                                app.bean(ThreadPoolTaskExecutor.class).getCorePoolSize()));
    }

    @Test
    void theCoreSizeCanGrowWhileNoMaximumIsSet() throws Exception {
        Scenario.of().bothGive(true, app -> {
            ThreadPoolExecutor pool = app.bean(ThreadPoolTaskExecutor.class).getThreadPoolExecutor();
            pool.setCorePoolSize(16);
            CountDownLatch together = new CountDownLatch(16);
            IntStream.range(0, 16).forEach(i -> pool.submit(() -> meet(together)));
            return together.await(30, SECONDS);
        });
    }

    private static boolean meet(CountDownLatch together) throws InterruptedException {
        together.countDown();
        return together.await(30, SECONDS);
    }

    private static boolean isVirtual() throws ReflectiveOperationException {
        return (boolean) Thread.class.getMethod("isVirtual").invoke(Thread.currentThread());
    }

    /** More at once than a pool of virtual threads allows by default. */
    @ParameterizedTest
    @ValueSource(strings = {"context=all", "keep-alive=5s", "core-size=2", "queue-capacity=10"})
    @EnabledForJreRange(min = JRE.JAVA_21)
    void workStaysOnVirtualThreadsAndAllRunsAtOnce(String key) throws Exception {
        Scenario.of(Work.class)
                .properties(VIRTUAL, "pool." + key, "spring.task.execution.pool.max-size=8")
                .bothGive(List.of("task- true true"), app -> {
                    CountDownLatch together = new CountDownLatch(12_000);
                    List<CompletableFuture<String>> calls = new ArrayList<>();
                    for (int i = 0; i < 12_000; i++) {
                        calls.add(
                                app.bean(Work.class).call(() -> threads() + " " + isVirtual() + " " + meet(together)));
                    }
                    return calls.stream()
                            .map(CompletableFuture::join)
                            .distinct()
                            .toList();
                });
    }

    private static final ThreadLocal<String> TENANT = new InheritableThreadLocal<>();

    private static List<String> tenantsSeen(App app) throws Exception {
        List<Future<String>> seen = new ArrayList<>();
        for (String tenant : List.of("a", "b", "c")) {
            TENANT.set(tenant);
            seen.add(app.executor().submit(() -> String.valueOf(TENANT.get())));
        }
        TENANT.remove();
        return List.of(seen.get(0).get(), seen.get(1).get(), seen.get(2).get());
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void virtualThreadsStillInheritUnlessOneMayServeTwoSubmitters() throws Exception {
        Scenario.of().properties(VIRTUAL, "pool.context=all").bothGive(List.of("a", "b", "c"), KeysTest::tenantsSeen);
        List<String> limited =
                Scenario.of().properties(VIRTUAL, "pool.max-size=1").withStarter(KeysTest::tenantsSeen);
        assertThat(limited).containsOnly("null");
    }

    static class CustomizedVirtualThreads {
        static final ThreadLocal<String> MARK = new ThreadLocal<>();

        @Bean
        SimpleAsyncTaskExecutorCustomizer marking() {
            return executor -> executor.setTaskDecorator(task -> () -> {
                MARK.set("decorated");
                task.run();
            });
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void bootsLimitAndCustomizersStillHoldOnVirtualThreads() throws Exception {
        Scenario.of(CustomizedVirtualThreads.class)
                .properties(
                        VIRTUAL,
                        "pool.context=none",
                        "spring.task.execution.simple.concurrency-limit=1",
                        "spring.task.execution.simple.reject-tasks-when-limit-reached=true")
                .bothGive(List.of("rejected", "decorated"), app -> {
                    CountDownLatch done = new CountDownLatch(2);
                    Future<String> first =
                            app.executor().submit(() -> meet(done) ? CustomizedVirtualThreads.MARK.get() : "");
                    String second = "accepted";
                    try {
                        app.executor().execute(() -> {});
                    } catch (TaskRejectedException full) {
                        second = "rejected";
                    }
                    done.countDown();
                    return List.of(second, first.get());
                });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void onlyTheKeyThatSaysSoLeavesVirtualThreads() throws Exception {
        boolean virtual = Scenario.of(Work.class)
                .properties(VIRTUAL, "pool.virtual-threads=false")
                .withStarter(
                        app -> app.bean(Work.class).call(KeysTest::isVirtual).get());
        assertThat(virtual).isFalse();
    }
}
