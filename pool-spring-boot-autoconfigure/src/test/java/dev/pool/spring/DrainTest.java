package dev.pool.spring;

import static dev.pool.spring.Apps.defaultPool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.stats.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(60)
class DrainTest {
    private final ApplicationContextRunner app = Apps.STARTER
            .withPropertyValues("pool.max-size=1", "pool.executors.mail.max-size=1")
            .withUserConfiguration(Database.class);

    @EnableAsync
    static class Database implements DisposableBean {
        static volatile boolean closed;

        @Async
        public CompletableFuture<Void> query(Runnable work) {
            work.run();
            return completedFuture(null);
        }

        @Override
        public void destroy() {
            closed = true;
        }
    }

    @BeforeEach
    void openDatabase() {
        Database.closed = false;
    }

    /** Opens the gate once the current thread sleeps in the wait for the pools. */
    private static void openWhenDraining(Gate gate) {
        Thread closer = Thread.currentThread();
        new Thread(() -> {
                    await().pollInterval(Duration.ofMillis(2))
                            .until(() -> Arrays.stream(closer.getStackTrace())
                                    .anyMatch(frame -> frame.getClassName().equals(Idleness.class.getName())
                                            && frame.getMethodName().equals("pause")));
                    gate.open();
                })
                .start();
    }

    private static long rejected(PoolTaskExecutor pool) {
        return pool.getThreadPoolExecutor().snapshot().count(Outcome.REJECTED);
    }

    private static void relay(PoolTaskExecutor here, PoolTaskExecutor there, int hops, AtomicInteger done) {
        here.execute(() -> {
            if (!Database.closed) {
                done.incrementAndGet();
            }
            if (hops > 1) {
                relay(there, here, hops - 1, done);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followUpTasksBetweenPoolsAllRunBeforeABeanIsDestroyed(boolean stoppedFirst) {
        app.run(context -> {
            PoolTaskExecutor pool = defaultPool(context);
            PoolTaskExecutor mail = Apps.pool(context, "mail");
            if (stoppedFirst) {
                context.stop();
            }
            AtomicInteger done = new AtomicInteger();
            Gate gate = Gate.on(pool);
            for (int chain = 0; chain < 300; chain++) {
                relay(pool, mail, 17, done);
            }
            openWhenDraining(gate);
            context.close();

            assertThat(done).hasValue(300 * 17);
            assertThat(pool.getThreadPoolExecutor().awaitTermination(20, SECONDS))
                    .isTrue();
            assertThatThrownBy(() -> mail.execute(() -> {}))
                    .isInstanceOf(TaskRejectedException.class)
                    .hasMessageContaining("shut down");
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aTaskThatResubmitsItselfForEverIsRefusedInTheEnd(CapturedOutput log) {
        app.withPropertyValues("pool.shutdown-timeout=1h", "pool.executors.mail.shutdown-timeout=1h")
                .run(context -> {
                    AtomicInteger done = new AtomicInteger();
                    Gate gate = Gate.on(defaultPool(context));
                    PoolTaskExecutor mail = Apps.pool(context, "mail");
                    PoolTaskExecutor pool = defaultPool(context);
                    relay(pool, mail, Integer.MAX_VALUE, done);
                    openWhenDraining(gate);
                    context.close();
                    assertThat(done).hasValueGreaterThan(16);
                    assertThat(rejected(pool) + rejected(mail)).isOne();
                    assertThat(log.getAll()).doesNotContain("unfinished");
                });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anEndlessTaskOutlivesAStopAndReturnsBeforeABeanIsDestroyed(CapturedOutput log) {
        app.withPropertyValues("pool.shutdown-timeout=1h").run(context -> {
            Gate loop = new Gate();
            CompletableFuture<Boolean> closedFirst = new CompletableFuture<>();
            defaultPool(context).execute(TaskOptions.NONE.endless(), () -> {
                loop.run();
                closedFirst.complete(Database.closed);
            });
            loop.awaitEntered();
            context.getBean(Pools.class).awaitIdle(Duration.ofSeconds(20));
            context.stop();
            context.start();
            assertThat(closedFirst).isNotDone();

            Future<String> behind = defaultPool(context).submit(() -> "done");
            context.close();
            loop.awaitInterrupted();
            assertThat(closedFirst).isCompletedWithValue(false);
            assertThat(behind.get(0, SECONDS)).isEqualTo("done");
            assertThat(log.getAll()).doesNotContain("unfinished");
        });
    }

    @Test
    void anEndlessTaskThatIgnoresItsInterruptDoesNotHoldTheShutdown() {
        app.withPropertyValues("pool.shutdown-timeout=1h").run(context -> {
            CompletableFuture<Void> started = new CompletableFuture<>();
            Semaphore socket = new Semaphore(0);
            defaultPool(context).execute(TaskOptions.NONE.endless(), () -> {
                started.complete(null);
                socket.acquireUninterruptibly();
            });
            started.get();
            PoolExecutor pool = defaultPool(context).getThreadPoolExecutor();
            context.close();
            assertThat(pool.isTerminating()).isTrue();
            socket.release();
        });
    }

    @Test
    void aTaskFromADestroyMethodStillRuns() {
        CompletableFuture<String> sent = new CompletableFuture<>();
        AtomicReference<Executor> mail = new AtomicReference<>();
        DisposableBean farewell = () -> mail.get().execute(() -> sent.complete("goodbye"));
        app.withBean("farewell", DisposableBean.class, () -> farewell)
                .run(context -> mail.set(Apps.pool(context, "mail")));
        assertThat(sent).isCompletedWithValue("goodbye");
    }

    @Test
    void aNamedPoolServesADestroyMethodWhereThereIsNoDefaultPool() {
        CompletableFuture<String> sent = new CompletableFuture<>();
        AtomicReference<PoolTaskExecutor> mail = new AtomicReference<>();
        DisposableBean farewell = () -> mail.get().execute(() -> sent.complete("goodbye"));
        Apps.STARTER
                .withPropertyValues("pool.executors.mail.max-size=1")
                .withBean("own", Executor.class, () -> Runnable::run)
                .withBean("farewell", DisposableBean.class, () -> farewell)
                .run(context -> {
                    assertThat(context).hasSingleBean(PoolTaskExecutor.class);
                    mail.set(Apps.pool(context, "mail"));
                });
        assertThat(sent).isCompletedWithValue("goodbye");
        assertThat(mail.get().getThreadPoolExecutor().isShutdown()).isTrue();
    }

    @Test
    void strictEarlyShutdownRefusesFollowUpsAndStillDrains() {
        app.run(context -> {
            PoolTaskExecutor pool = defaultPool(context);
            pool.setStrictEarlyShutdown(true);
            Gate gate = Gate.on(pool);
            Future<?> queued = pool.submit(() -> pool.execute(() -> {}));
            openWhenDraining(gate);
            context.close();
            assertThatThrownBy(queued::get).hasCauseInstanceOf(TaskRejectedException.class);
        });
    }

    @Test
    void stopWaitsForTasksAndThePoolCanStartAgain() {
        app.run(context -> {
            PoolTaskExecutor pool = defaultPool(context);
            Gate gate = Gate.on(pool);
            Future<String> queued = pool.submit(() -> "done");
            openWhenDraining(gate);
            context.stop();
            assertThat(queued).isDone();
            assertThat(pool.isRunning()).isFalse();

            context.start();
            assertThat(pool.isRunning()).isTrue();
            assertThat(pool.submit(() -> "again").get()).isEqualTo("again");
        });
    }

    @Test
    void aStopThatTimesOutEndsNothing() {
        app.withPropertyValues("pool.shutdown-timeout=20ms").run(context -> {
            Gate gate = Gate.on(defaultPool(context));
            Future<String> queued = defaultPool(context).submit(() -> "done");
            context.stop();
            context.start();
            gate.open();
            assertThat(queued.get()).isEqualTo("done");
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void pastTheTimeoutItInterruptsEndsEveryFutureAndSaysWhatWasLeft(CapturedOutput log) {
        app.withPropertyValues("pool.shutdown-timeout=50ms").run(context -> {
            Database database = context.getBean(Database.class);
            Gate gate = new Gate();
            List<Future<?>> futures = new ArrayList<>(List.of(database.query(gate)));
            gate.awaitEntered();
            CompletableFuture<Boolean> closedFirst = new CompletableFuture<>();
            CompletableFuture<Void> queued = database.query(() -> {});
            queued.whenComplete((value, failure) -> closedFirst.complete(Database.closed));
            futures.add(queued);
            futures.add(defaultPool(context).submit(() -> 1));
            context.close();

            gate.awaitInterrupted();
            assertThat(futures).allMatch(Future::isDone);
            assertThat(futures.subList(1, 3)).allMatch(Future::isCancelled);
            assertThat(closedFirst).isCompletedWithValue(false);
            assertThat(log.getAll())
                    .containsOnlyOnce("Pool 'applicationTaskExecutor' left 3 tasks unfinished")
                    .contains("2 of 'Database.query', 1 of 'DrainTest'", "Raise pool.shutdown-timeout (now 50ms)");
        });
    }

    @Test
    void itsOwnTimeoutOutlastsBootsLimitForAPhase() {
        app.withPropertyValues("pool.shutdown-timeout=20s")
                .withBean("lifecycleProcessor", DefaultLifecycleProcessor.class, () -> {
                    DefaultLifecycleProcessor processor = new DefaultLifecycleProcessor();
                    processor.setTimeoutPerShutdownPhase(0);
                    return processor;
                })
                .run(context -> {
                    Gate gate = Gate.on(defaultPool(context));
                    Future<Boolean> closedFirst = defaultPool(context).submit(() -> Database.closed);
                    openWhenDraining(gate);
                    context.close();
                    assertThat(closedFirst.get()).isFalse();
                });
    }

    @Test
    void aPoolThatASecondInitializeHasReplacedIsDrainedToo() {
        app.run(context -> {
            PoolTaskExecutor mail = Apps.pool(context, "mail");
            PoolExecutor first = mail.getThreadPoolExecutor();
            Gate gate = Gate.on(mail);
            Future<Boolean> closedFirst = mail.submit(() -> Database.closed);
            mail.setPrestartAllCoreThreads(true);
            mail.initialize();
            assertThat(mail.getThreadPoolExecutor()).isNotSameAs(first);
            openWhenDraining(gate);
            context.close();
            assertThat(closedFirst.get(0, SECONDS)).isFalse();
        });
    }

    @Test
    void destroyingOnePoolOfARunningContextLeavesTheOthers() {
        app.withPropertyValues("pool.shutdown-timeout=0s").run(context -> {
            Gate gate = Gate.on(defaultPool(context));
            Future<String> queued = defaultPool(context).submit(() -> "done");
            Apps.pool(context, "mail").destroy();
            gate.open();
            assertThat(queued.get()).isEqualTo("done");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLimitForAPhaseCountsAlsoWhereItIsLongerThanTheDefault(boolean withBootsProcessor) {
        (withBootsProcessor ? app.withConfiguration(AutoConfigurations.of(LifecycleAutoConfiguration.class)) : app)
                .withPropertyValues("spring.lifecycle.timeoutPerShutdownPhase=2m")
                .run(context -> assertThat(PhaseTimeout.of(context)).isEqualTo(Duration.ofMinutes(2)));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void theLogNamesTheKeyThatEndedTheWaitAndPointsALoopToItsMark(CapturedOutput log) {
        app.withPropertyValues("spring.lifecycle.timeout-per-shutdown-phase=50ms")
                .run(context -> {
                    Gate gate = new Gate();
                    Apps.pool(context, "mail").execute(TaskOptions.named("poll"), gate);
                    gate.awaitEntered();
                    context.close();
                    gate.awaitInterrupted();
                    assertThat(log.getAll())
                            .contains(
                                    "Raise spring.lifecycle.timeout-per-shutdown-phase (now 50ms), or set pool.executors.mail.shutdown-timeout",
                                    "If 'poll' is a loop that runs until it is stopped, mark it @PoolTask(endless = true)");
                });
    }

    @Test
    void shuttingOnePoolDownFinishesItsTasksAndLeavesTheOthers() {
        app.run(context -> {
            PoolTaskExecutor mail = Apps.pool(context, "mail");
            Gate gate = Gate.on(mail);
            Future<String> queued = mail.submit(() -> "sent");
            openWhenDraining(gate);
            mail.shutdown();
            assertThat(queued.get(0, SECONDS)).isEqualTo("sent");
            assertThat(mail.getThreadPoolExecutor().isShutdown()).isTrue();
            assertThat(defaultPool(context).submit(() -> 1).get()).isEqualTo(1);
        });
    }
}
