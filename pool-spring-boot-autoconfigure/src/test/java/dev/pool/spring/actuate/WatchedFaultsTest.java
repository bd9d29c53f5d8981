package dev.pool.spring.actuate;

import static dev.pool.spring.actuate.WatchedApp.springPool;
import static dev.pool.spring.actuate.WatchedApp.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Faults in executors that are not ours. A trend takes ten seconds, so they all start together. */
class WatchedFaultsTest {
    private static final CountDownLatch END = new CountDownLatch(1);
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    private static WatchedApp app;

    static class Jobs {
        @Scheduled(fixedDelay = 60_000)
        void report() throws InterruptedException {
            END.await();
        }

        @Scheduled(fixedRate = 200)
        void heartbeat() {}
    }

    static class Charts {
        @Async("async")
        CompletableFuture<Integer> draw() {
            return CompletableFuture.completedFuture(1);
        }
    }

    @EnableAsync
    @EnableScheduling
    static class Own extends WatchedApp.Open {
        @Bean
        Jobs jobs() {
            return new Jobs();
        }

        @Bean
        Charts charts() {
            return new Charts();
        }

        @Bean
        ThreadPoolTaskExecutor async() {
            return springPool(2, 8, UNBOUNDED);
        }

        @Bean
        ThreadPoolTaskExecutor decorated() {
            ThreadPoolTaskExecutor executor = springPool(2, 2, 100);
            executor.setThreadNamePrefix("async-"); // Names must not be what tells threads apart.
            executor.setTaskDecorator(task -> () -> task.run());
            return executor;
        }

        @Bean(destroyMethod = "shutdownNow")
        ExecutorService prestarted() {
            ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
            pool.prestartAllCoreThreads();
            return pool;
        }

        @Bean(destroyMethod = "shutdownNow")
        ExecutorService crossed() {
            return Executors.newFixedThreadPool(2);
        }

        @Bean
        ThreadPoolTaskExecutor overloaded() {
            return springPool(2, 2, UNBOUNDED);
        }

        @Bean
        ThreadPoolTaskExecutor full() {
            ThreadPoolTaskExecutor executor = springPool(2, 2, 10);
            executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
            return executor;
        }

        /** On Java 25 its own type is a scheduler's too, and Boot would make none. */
        @Bean(destroyMethod = "shutdownNow")
        ExecutorService forkJoin() {
            return new ForkJoinPool(2);
        }

        @Bean
        ThreadPoolTaskExecutor heldBack() {
            return springPool(2, 50, UNBOUNDED);
        }

        @Bean
        ThreadPoolTaskExecutor consumers() {
            return springPool(2, 2, 0);
        }

        @Bean
        ThreadPoolTaskExecutor blocked() {
            return springPool(1, 1, 100);
        }

        @Bean
        ThreadPoolTaskExecutor healthy() {
            return springPool(2, 8, UNBOUNDED);
        }
    }

    @BeforeAll
    static void provoke() {
        app = new WatchedApp(Own.class, "pool.executors.ours.core-size=2", "pool.executors.ours.stuck-after=1s");
        Charts charts = app.web.context.getBean(Charts.class);
        ThreadPoolTaskExecutor decorated = app.web.context.getBean("decorated", ThreadPoolTaskExecutor.class);
        ExecutorService prestarted = app.web.context.getBean("prestarted", ExecutorService.class);
        ExecutorService crossed = app.web.context.getBean("crossed", ExecutorService.class);
        PoolExecutor ours = app.web.pool("ours");

        occupy("async", new CyclicBarrier(2), () -> charts.draw().get());
        occupy(
                "decorated",
                new CyclicBarrier(2),
                () -> decorated.submit(() -> 1).get());
        occupy(
                "prestarted",
                new CyclicBarrier(2),
                () -> prestarted.submit(() -> 1).get());
        CyclicBarrier both = new CyclicBarrier(4);
        occupy("crossed", both, () -> ours.submit(() -> 1).get());
        occupy("ours", both, () -> crossed.submit(() -> 1).get());

        for (String name : List.of("overloaded", "full", "forkJoin")) {
            app.feed(name, 40, WatchedFaultsTest::export);
        }
        app.feed("healthy", 10, WatchedFaultsTest::export);
        for (int i = 0; i < 1000; i++) {
            app.executor("heldBack").execute(task(WatchedFaultsTest::export));
        }
        occupy("consumers", new CyclicBarrier(2), WatchedFaultsTest::hold);
        occupy("blocked", new CyclicBarrier(1), WatchedFaultsTest::hold);
    }

    private static void occupy(String executor, CyclicBarrier allBusy, Callable<?> work) {
        for (int i = 0; i < 2; i++) {
            app.executor(executor).execute(new FutureTask<>(() -> allBusy.await() + "" + work.call()));
        }
    }

    private static Object export() throws InterruptedException {
        Thread.sleep(100);
        return "";
    }

    private static Object hold() throws InterruptedException {
        END.await();
        return "";
    }

    @AfterAll
    static void end() {
        END.countDown();
        app.web.pool("ours").shutdownNowAndCancel();
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"async", "decorated", "prestarted"})
    void aDeadlockIsFoundAndSaysThatItIsInferred(String name) {
        Map<String, Object> finding = app.finding(name, "SELF_DEADLOCK");
        assertThat((String) finding.get("message"))
                .contains("Both threads wait", "WatchedFaultsTest.java:", "queued in this pool", "inferred");
        assertThat((List<?>) finding.get("stacks")).isNotEmpty();
    }

    @Test
    void aDecoratorDoesNotNameTheTask() {
        assertThat(app.text("decorated", "SELF_DEADLOCK", "message")).contains("'WatchedFaultsTest.occupy' waits");
    }

    @Test
    void aDeadlockRunsThroughOneOfOurs() {
        assertThat(app.text("crossed", "SELF_DEADLOCK", "message")).contains("queued in pool 'ours'");
        assertThat(app.text("ours", "SELF_DEADLOCK", "message")).contains("queued in pool 'crossed'", "inferred");
    }

    @Test
    void noneOfThisChangesHealth() {
        app.finding("async", "SELF_DEADLOCK"); // The last to be found, when the others have lasted for a trend.
        assertThat(app.finding("ours", "SELF_DEADLOCK")).containsEntry("lasting", false);
        assertThat(app.web.actuator("/health").text("status")).isEqualTo("UP");
    }

    @Test
    void saturationHasBothRatesAndASize() {
        Map<String, Object> finding = app.finding("overloaded", "SATURATED");
        assertThat((String) finding.get("message")).contains("Tasks arrive at", "and finish at", "inferred");
        assertThat((String) finding.get("fix")).matches("Raise corePoolSize and maxPoolSize to \\d+, .*");
        assertThat((String) finding.get("bottleneck")).contains("in Thread.sleep at WatchedFaultsTest.java:");
    }

    @Test
    void whatCannotBeCountedIsNotMadeUp() {
        assertThat(app.text("full", "SATURATED", "message"))
                .contains("The queue is full (10)")
                .doesNotContain("arrive");
        assertThat(app.text("forkJoin", "SATURATED", "message"))
                .contains("up from")
                .doesNotContain("/s");
        assertThat(app.text("forkJoin", "SATURATED", "fix")).startsWith("Raise its parallelism, if");
    }

    @Test
    void anUnboundedQueueKeepsTheMaximumOutOfReach() {
        assertThat(app.text("heldBack", "MAX_UNREACHABLE", "message"))
                .contains("has waited at least", "2 of its 50 threads", "is unbounded");
    }

    @Test
    void aLateJobIsNamedWithTheOneThatHoldsTheThread() {
        assertThat(app.text("taskScheduler", "LATE_JOB", "message"))
                .contains("'Jobs.heartbeat' has been due for", "'Jobs.report' has held the only thread");
        assertThat(app.text("taskScheduler", "LATE_JOB", "fix")).contains("spring.task.scheduling.pool.size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"healthy", "consumers"})
    void whatOnlyLooksLikeAFaultHasNoFinding(String name) {
        app.finding("async", "SELF_DEADLOCK");
        assertThat(app.history(name)).isEmpty();
    }

    @Test
    void aWaitOnALatchIsNoDeadlock() {
        app.finding("async", "SELF_DEADLOCK");
        assertThat(app.history("blocked")).isSubsetOf("STUCK_TASK"); // Which it is after a minute.
    }

    @Test
    @Tag("slow")
    void aLongTaskIsAFindingOnlyWhileWorkWaitsBehindIt() {
        assertThat((String) app.finding("blocked", "STUCK_TASK", Duration.ofSeconds(90))
                        .get("message"))
                .contains("has run for at least", "1 task waiting behind it", "WatchedFaultsTest.hold");
        assertThat(app.history("consumers")).isEmpty();
    }
}
