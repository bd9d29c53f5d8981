package dev.pool.spring.actuate;

import static dev.pool.spring.actuate.WatchedApp.springPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.Apps;
import dev.pool.spring.Gate;
import dev.pool.spring.actuate.WebApp.Answer;
import dev.pool.spring.autoconfigure.PoolWatcherAutoConfiguration;
import dev.pool.spring.watch.executors.WatchedExecutors;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** What an application's own executors show, with nothing but the starter added. */
class WatchedExecutorsTest {
    private static WatchedApp app;

    @EnableScheduling
    static class Own extends WatchedApp.Open {
        @Bean
        ThreadPoolTaskExecutor orders() {
            return springPool(1, 4, 10);
        }

        @Bean(destroyMethod = "")
        ThreadPoolExecutor insideOrders(@Qualifier("orders") ThreadPoolTaskExecutor orders) {
            return orders.getThreadPoolExecutor();
        }

        @Bean
        ThreadPoolTaskExecutor tuned() {
            return springPool(2, 4, 10);
        }

        @Bean
        ExecutorService jdk() {
            return Executors.newFixedThreadPool(1);
        }

        /** On Java 25 its own type is a scheduler's too, and Boot would make none. */
        @Bean
        ExecutorService forkJoin() {
            return new ForkJoinPool(1);
        }

        @Bean
        PoolExecutor built() {
            return PoolExecutor.builder("built").coreSize(1).build();
        }

        @Bean
        @Lazy
        ExecutorService lazy() {
            return Executors.newCachedThreadPool();
        }

        @Bean
        @Scope("prototype")
        ThreadPoolTaskExecutor prototype() {
            return springPool(1, 1, 1);
        }

        @Bean
        ThreadPoolExecutor mocked() {
            return mock(ThreadPoolExecutor.class);
        }
    }

    @BeforeAll
    static void start() {
        app = new WatchedApp(Own.class, "pool.executors.mail.core-size=1");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    private static Map<String, Object> watched() {
        return app.web.get("").at("watched");
    }

    @Test
    void eachExecutorIsListedOnceAndOursStayApart() {
        app.web.context.getBean("prototype", ThreadPoolTaskExecutor.class).shutdown();
        assertThat(watched())
                .containsKeys("orders", "jdk", "forkJoin", "built", "taskScheduler")
                .doesNotContainKeys("mail", "insideOrders", "prototype", "mocked");
        assertThat(app.web.get("").<Map<String, Object>>at("pools")).containsKey("mail");
    }

    @Test
    void aMockIsLeftAlone() {
        watched();
        verifyNoInteractions(app.executor("mocked"));
    }

    @Test
    void aLazyBeanIsNotCreatedAndJoinsWhenItIs() {
        assertThat(watched()).doesNotContainKey("lazy");
        assertThat(app.web.context.getBeanFactory().containsSingleton("lazy")).isFalse();

        app.executor("lazy");

        assertThat(watched()).containsKey("lazy");
        assertThat(meters().find("pool.findings").tag("name", "lazy").gauges()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({"orders, ThreadPoolTaskExecutor", "jdk, ThreadPoolExecutor", "forkJoin, ForkJoinPool"})
    void figuresFollowTheExecutorAndUnknownOnesAreAbsent(String name, String type) throws Exception {
        try (Gate busy = Gate.on(app.executor(name))) {
            app.executor(name).execute(busy);
            Answer answer = app.web.get("/" + name);
            assertThat(answer.text("type")).isEqualTo(type);
            assertThat(answer.number("settings.coreSize")).isOne();
            assertThat(answer.number("threads.active")).isOne();
            assertThat(answer.number("queue.size")).isOne();
            assertThat(answer.<Map<String, Object>>at("$"))
                    .doesNotContainKeys("submitted", "outcomes", "waitMillis", "runMillis", "tasks");
            assertThat(answer.<Map<String, Object>>at("queue")).containsOnlyKeys("size");
        }
        await().until(() -> app.web.get("/" + name).number("queue.size") == 0);
    }

    @Test
    void jobsThatAreNotDueAreNotQueued() {
        ScheduledExecutorService scheduler = scheduler().getScheduledExecutor();
        Future<?> job = scheduler.schedule(() -> {}, 1, TimeUnit.HOURS);
        assertThat(app.web.get("/taskScheduler").number("queue.size")).isZero();
        job.cancel(false);
    }

    @Test
    void beansAndTheirThreadsAreAsTheyWere() throws Exception {
        ThreadPoolTaskExecutor tuned = app.web.context.getBean("tuned", ThreadPoolTaskExecutor.class);
        assertThat(tuned).isExactlyInstanceOf(ThreadPoolTaskExecutor.class);
        Thread thread = tuned.submit(Thread::currentThread).get();
        assertThat(thread).isExactlyInstanceOf(Thread.class).returns("tuned-1", Thread::getName);
    }

    @Test
    void onlyWhatBootDoesNotMeasureGetsGauges() {
        assertThat(meters().find("executor.queued").tag("name", "orders").gauges())
                .hasSize(1);
        assertThat(meters().find("executor.queued").tag("name", "jdk").gauges()).isEmpty();
        assertThat(meters().find("pool.watched.queued").gauges())
                .extracting(gauge -> gauge.getId().getTag("name"))
                .contains("jdk", "forkJoin")
                .doesNotContain("orders", "taskScheduler", "mail");
        assertThat(meters().find("pool.findings").tag("name", "orders").gauges())
                .extracting(gauge -> gauge.getId().getTag("kind"))
                .contains("SELF_DEADLOCK")
                .doesNotContain("LOSING_TASKS");
    }

    @Test
    void sizesAreTunedAndRestoredInEitherDirection() {
        ThreadPoolTaskExecutor tuned = app.web.context.getBean("tuned", ThreadPoolTaskExecutor.class);
        for (int size : List.of(8, 1)) {
            Answer answer = app.web.post("/tuned", "{'coreSize': " + size + ", 'maxSize': " + size + "}");
            assertThat(answer.<Map<String, Object>>at("overridden")).isEqualTo(Map.of("coreSize", 2, "maxSize", 4));
            assertThat(List.of(
                            tuned.getCorePoolSize(),
                            tuned.getThreadPoolExecutor().getMaximumPoolSize()))
                    .containsOnly(size);
        }
        assertThat(app.web.delete("/tuned").<Map<String, Object>>at("overridden"))
                .isEmpty();
        assertThat(List.of(tuned.getCorePoolSize(), tuned.getMaxPoolSize())).containsExactly(2, 4);
    }

    @Test
    void theApplicationsOwnSetterEndsAnOverride() {
        assertThat(app.web.post("/taskScheduler", "{'coreSize': 3}").number("overridden.coreSize"))
                .isOne();
        scheduler().setPoolSize(2);
        assertThat(app.web.delete("/taskScheduler").number("settings.coreSize")).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "orders        | {'coreSize': 5}                      | above max-size (4)",
                "orders        | {'maxSize': 0}                       | below 1",
                "orders        | {'coreSize': 20000, 'maxSize': 20000} | above 10000",
                "orders        | {'maxSize': 9, 'queueCapacity': 5}   | Change only coreSize and maxSize",
                "taskScheduler | {'maxSize': 9}                       | Change only coreSize.",
                "forkJoin      | {'coreSize': 2}                      | Change it in the code"
            })
    void aRefusedChangeChangesNothing(String name, String body, String reason) {
        Object before = app.web.get("/" + name).at("settings");
        Answer answer = app.web.post("/" + name, body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.text("error")).contains("'" + name + "'", reason);
        assertThat(app.web.get("/" + name).<Object>at("settings")).isEqualTo(before);
    }

    @Test
    void watchingCanBeSwitchedOff() {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
        ThreadFactory factory = pool.getThreadFactory();
        Apps.STARTER
                .withConfiguration(AutoConfigurations.of(PoolWatcherAutoConfiguration.class))
                .withBean("jdk", ThreadPoolExecutor.class, () -> pool)
                .withPropertyValues("pool.watch-others=false")
                .run(context -> {
                    assertThat(context.getBean(WatchedExecutors.class).discover())
                            .isEmpty();
                    assertThat(pool.getThreadFactory()).isSameAs(factory);
                });
    }

    @Test
    void theSchedulerThatBootUsesOnVirtualThreadsShowsItsFixedDelayThread() {
        Apps.STARTER
                .withConfiguration(AutoConfigurations.of(PoolWatcherAutoConfiguration.class))
                .withBean("jobs", SimpleAsyncTaskScheduler.class)
                .run(context -> {
                    try (Gate job = new Gate()) {
                        context.getBean(SimpleAsyncTaskScheduler.class)
                                .scheduleWithFixedDelay(job, Duration.ofHours(1));
                        job.awaitEntered();
                        assertThat(context.getBean(WatchedExecutors.class)
                                        .find("jobs")
                                        .orElseThrow()
                                        .snapshot()
                                        .active())
                                .isOne();
                    }
                });
    }

    private static ThreadPoolTaskScheduler scheduler() {
        return app.web.context.getBean(ThreadPoolTaskScheduler.class);
    }

    private static MeterRegistry meters() {
        return app.web.context.getBean(MeterRegistry.class);
    }
}
