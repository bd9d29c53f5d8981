package dev.pool.comparison;

import static dev.pool.comparison.Job.FINISHED;
import static dev.pool.comparison.Job.INTERRUPTED;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pool.spring.async.PoolTask;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.ReflectionUtils;

/** A wait that should not happen lasts 30 s or more, and so runs into the timeout. */
@Timeout(20)
class ShutdownTest {
    private static final String PHASE = "spring.lifecycle.timeout-per-shutdown-phase=";
    private static final String AWAIT = "spring.task.execution.shutdown.await-termination=";
    private static final String PERIOD = "spring.task.execution.shutdown.await-termination-period=";
    private static final String ACCEPT = "spring.task.execution.pool.shutdown.accept-tasks-after-context-close=";
    private static final String ONE_THREAD = "spring.task.execution.pool.core-size=1";

    @ParameterizedTest
    @CsvSource({
        // phase, await-termination, period, accept-tasks-after-context-close
        "100ms, false, , false, interrupted",
        "100, false, , false, interrupted",
        "0s, false, 1m, false, interrupted",
        "100ms, false, , true, interrupted",
        "1m, true, 100ms, false, finished",
        "1m, true, 100ms, true, finished",
        "100ms, true, , false, finished"
    })
    void aTaskThatOutlastsTheKeys(String phase, boolean await, String period, boolean accept, String ending)
            throws Exception {
        keys(phase, await, period).properties(ACCEPT + accept).bothGive(ending, app -> {
            Job job = Job.on(app.executor());
            app.context().close();
            return ending.equals(FINISHED) ? job.release() : job.ending();
        });
    }

    @ParameterizedTest
    @CsvSource({"1m, false, ", "1m, false, 100ms", "100ms, true, 1m"})
    void aTaskWithinTheKeysHasFinishedWhenCloseReturns(String phase, boolean await, String period) throws Exception {
        keys(phase, await, period).bothGive(true, app -> {
            CompletableFuture<Void> started = new CompletableFuture<>();
            Future<?> work = app.executor().submit(() -> {
                started.complete(null);
                Thread.sleep(400); // The work.
                return null;
            });
            started.get();
            app.context().close();
            return work.isDone() && work.get() == null;
        });
    }

    private static Scenario keys(String phase, boolean await, String period) {
        Scenario scenario = Scenario.of().properties(PHASE + phase, AWAIT + await);
        return period == null ? scenario : scenario.properties(PERIOD + period);
    }

    @Test
    void thePeriodIsAlsoTheTimeThatAnInterruptedTaskGets() throws Exception {
        keys("0s", false, "1m").bothGive(true, app -> {
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
            app.executor().submit(() -> {
                try {
                    started.complete(null);
                    Thread.sleep(60_000);
                } catch (InterruptedException e) {
                    Thread.sleep(1200); // The cleanup.
                    cleanedUp.complete(null);
                }
                return null;
            });
            started.get();
            app.context().close();
            return cleanedUp.isDone();
        });
    }

    static class OwnProcessor {
        @Bean
        DefaultLifecycleProcessor lifecycleProcessor() {
            DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor();
            processor.setTimeoutPerShutdownPhase(100);
            return processor;
        }
    }

    @Test
    void theApplicationsOwnLifecycleProcessorSetsTheLimit() throws Exception {
        Scenario.of(OwnProcessor.class).bothGive(INTERRUPTED, app -> {
            Job job = Job.on(app.executor());
            app.context().close();
            return job.ending();
        });
    }

    static class Consumer implements DisposableBean {
        final Job job;

        Consumer(@Qualifier("applicationTaskExecutor") Executor executor) {
            job = Job.on(executor);
        }

        @Override
        public void destroy() {
            job.release();
        }
    }

    @Test
    void aTaskThatADestroyMethodStopsIsNotInterruptedFirst() throws Exception {
        Scenario.of(Consumer.class).properties(PHASE + "100ms").bothGive(FINISHED, app -> {
            Job job = app.bean(Consumer.class).job;
            app.context().close();
            return job.ending();
        });
    }

    // ---- A failed startup.

    static class FailsInABean {
        static volatile Job job;

        @SuppressWarnings("StaticAssignmentInConstructor") // No instance survives to hold it.
        FailsInABean(@Qualifier("applicationTaskExecutor") Executor executor) {
            job = Job.on(executor);
            throw new IllegalStateException("no database");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedStartupWaitsForNoTask(boolean await) {
        Scenario scenario = Scenario.of(FailsInABean.class).properties(AWAIT + await);
        for (boolean starter : List.of(false, true)) {
            assertFails(scenario, starter);
            assertThat(await ? FailsInABean.job.release() : FailsInABean.job.ending())
                    .isEqualTo(await ? FINISHED : INTERRUPTED);
        }
    }

    record ShutsItDown(@Qualifier("applicationTaskExecutor") ThreadPoolTaskExecutor executor)
            implements DisposableBean {
        @Override
        public void destroy() {
            executor.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void norDoesADestroyMethodThatShutsTheExecutorDown(boolean starter) {
        assertFails(Scenario.of(ShutsItDown.class, FailsInABean.class), starter);
        assertThat(FailsInABean.job.ending()).isEqualTo(INTERRUPTED);
    }

    /** One short task that is running, and a minute of work behind it. */
    static class Backlog {
        static volatile Job running;

        private final Executor executor;

        Backlog(@Qualifier("applicationTaskExecutor") Executor executor) {
            this.executor = executor;
        }

        void fillAndFail() {
            running = Job.on(executor, Duration.ofMillis(300));
            for (int task = 0; task < 60; task++) {
                executor.execute(() -> LockSupport.parkNanos(SECONDS.toNanos(1)));
            }
            throw new IllegalStateException("no database");
        }
    }

    /** As the web server does when its port is taken. */
    record FailsToStart(Backlog backlog) implements SmartLifecycle {
        @Override
        public void start() {
            backlog.fillAndFail();
        }

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return false;
        }
    }

    record FailsInAListener(Backlog backlog) {
        @EventListener(ContextRefreshedEvent.class)
        void refreshed() {
            backlog.fillAndFail();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {FailsToStart.class, FailsInAListener.class})
    void aStartupThatFailsLateLeavesItsBacklog(Class<?> failure) {
        Scenario scenario = Scenario.of(Backlog.class, failure).properties(ONE_THREAD);
        assertFails(scenario, false);
        String onStock = Backlog.running.ending();
        assertFails(scenario, true);
        assertThat(Backlog.running.ending()).isEqualTo(onStock);
    }

    private static void assertFails(Scenario scenario, boolean starter) {
        assertThatThrownBy(() -> {
                    boolean unused = starter ? scenario.withStarter(app -> true) : scenario.onStock(app -> true);
                })
                .hasStackTraceContaining("no database");
    }

    // ---- Shutdown from within.

    static class Database implements DisposableBean {
        final CompletableFuture<Boolean> flushed = new CompletableFuture<>();

        @Override
        public void destroy() {
            flushed.complete(!Thread.currentThread().isInterrupted());
        }
    }

    /** Stock Boot waits out the phase for the very task that closes it, so there is nothing to compare with. */
    @Test
    void aTaskThatClosesTheContextWaitsForTheOthersAndIsNotInterrupted() throws Exception {
        assertThat(Scenario.of(Database.class).<List<Object>>withStarter(app -> {
                    Database database = app.bean(Database.class);
                    Job other = Job.on(app.executor(), Duration.ofMillis(200));
                    Future<Boolean> closer = app.executor().submit(() -> {
                        app.context().close();
                        return Thread.currentThread().isInterrupted();
                    });
                    return List.of(closer.get(), database.flushed.get(), other.ending());
                }))
                .containsExactly(false, true, FINISHED);
    }

    @Test
    void aQueueBehindTheTaskThatClosesTheContextIsCancelled() throws Exception {
        assertThat(Scenario.of().properties(ONE_THREAD).<Boolean>withStarter(app -> {
                    Job first = Job.on(app.executor());
                    CompletableFuture<Void> closed = new CompletableFuture<>();
                    app.executor().execute(() -> {
                        app.context().close();
                        closed.complete(null);
                    });
                    Future<?> behind = app.executor().submit(() -> {});
                    first.release();
                    closed.get();
                    return behind.isCancelled();
                }))
                .isTrue();
    }

    // ---- Loops. Stock Boot waits out the phase for the first, and may for the second.

    @EnableAsync
    static class Loops {
        @Async
        @PoolTask(endless = true)
        public void poll(CompletableFuture<Void> started) throws InterruptedException {
            started.complete(null);
            new SynchronousQueue<String>().take();
        }

        @Async
        public void again(Loops self, CompletableFuture<Void> started) throws InterruptedException {
            started.complete(null);
            Thread.sleep(20); // The work.
            self.again(self, started);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoopDoesNotHoldTheShutdown(boolean endless) throws Exception {
        assertThat(Scenario.of(Loops.class).<Boolean>withStarter(app -> {
                    Loops loops = app.bean(Loops.class);
                    ThreadPoolExecutor pool = ((ThreadPoolTaskExecutor) app.executor()).getThreadPoolExecutor();
                    CompletableFuture<Void> started = new CompletableFuture<>();
                    if (endless) {
                        loops.poll(started);
                    } else {
                        loops.again(loops, started);
                    }
                    started.get();
                    app.context().close();
                    return pool.awaitTermination(10, SECONDS);
                }))
                .isTrue();
    }

    // ---- Between test classes.

    /** Spring 7's test framework makes these two calls when it turns to another context, and when it comes back. */
    @Test
    void pausingAContextWaitsForNoBacklogAndLosesNone() throws Exception {
        Method pause = ReflectionUtils.findMethod(ConfigurableApplicationContext.class, "pause");
        assumeTrue(pause != null, "Spring 6 does not pause");
        Scenario.of().properties(ONE_THREAD, PHASE + "1m").bothGive(1, app -> {
            AtomicInteger done = new AtomicInteger();
            Job running = Job.on(app.executor(), Duration.ofMillis(200));
            CompletableFuture<Void> nextClass = new CompletableFuture<>();
            Future<?> queued = app.executor()
                    .submit(() -> nextClass.thenRun(done::incrementAndGet).get());
            pause.invoke(app.context());
            nextClass.complete(null);
            ConfigurableApplicationContext.class.getMethod("restart").invoke(app.context());
            queued.get();
            assertThat(running.ending()).isEqualTo(FINISHED);
            return done.get();
        });
    }
}
