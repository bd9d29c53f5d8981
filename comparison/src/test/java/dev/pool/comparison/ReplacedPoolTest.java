package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.async.PoolTask;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

/** A test's bean may take any pool's place, whatever {@code @PoolTask} asks of that pool. */
@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class ReplacedPoolTest {
    @EnableAsync
    static class Ledger {
        @Async
        @PoolTask(key = "#account", runTimeout = "5s")
        public CompletableFuture<String> post(String account) {
            return completedFuture(Thread.currentThread().getName());
        }

        @Async("reports")
        @PoolTask(priority = 5)
        public CompletableFuture<String> report() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    @TestConfiguration
    static class Synchronous {
        @Bean({"taskExecutor", "reports"})
        Executor taskExecutor() {
            return new SyncTaskExecutor();
        }
    }

    @TestConfiguration
    static class Threaded {
        @Bean({"taskExecutor", "reports"})
        ThreadPoolTaskExecutor taskExecutor() {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setThreadNamePrefix("tests-");
            return executor;
        }
    }

    private static Scenario with(Class<?> replacement) {
        return Scenario.of(Ledger.class, replacement).properties("pool.executors.reports.queue-type=priority");
    }

    private static List<String> threads(App app) throws Exception {
        Ledger ledger = app.bean(Ledger.class);
        ledger.post("a").get();
        return List.of(ledger.post("a").get(), ledger.report().get());
    }

    @Test
    void aSynchronousExecutorRunsTheCallsOnTheirCaller(CapturedOutput log) throws Exception {
        String caller = Thread.currentThread().getName();
        with(Synchronous.class).bothGive(List.of(caller, caller), ReplacedPoolTest::threads);
        assertThat(log).containsOnlyOnce("@PoolTask on Ledger.post has no effect");
    }

    @Test
    void springsOwnExecutorRunsThem() throws Exception {
        with(Threaded.class).bothGive(List.of("tests-1", "tests-1"), ReplacedPoolTest::threads);
    }

    @SpringBootTest(
            classes = {Ledger.class, Scenario.Boot.class},
            properties = "pool.executors.reports.queue-type=priority",
            webEnvironment = SpringBootTest.WebEnvironment.NONE)
    @Nested
    class WithSpringsBeanOverrides {
        @MockitoBean(name = "reports", enforceOverride = true)
        PoolTaskExecutor reports;

        @MockitoSpyBean(name = "applicationTaskExecutor")
        ThreadPoolTaskExecutor spy;

        @Autowired
        Ledger ledger;

        @Test
        void aMockAndASpyGetTheCalls() throws Exception {
            ledger.report();
            Mockito.verify(reports).submitCompletable(Mockito.<Callable<?>>any());
            assertThat(ledger.post("a").get()).startsWith("task-");
            Mockito.verify(spy).submitCompletable(Mockito.<Callable<?>>any());
        }
    }
}
