package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolScheduler;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.Outcome;
import dev.pool.spring.async.PoolTask;
import dev.pool.spring.metrics.PoolMeters;
import dev.pool.spring.tuning.SettingsStacks;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** What our scheduler adds. The comparing suite holds what it must keep of Boot's. */
@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("FutureReturnValueIgnored")
class PoolTaskSchedulerTest {
    @EnableScheduling
    @EnableAsync
    static class Scheduling {}

    private static final ApplicationContextRunner NO_KEY = Apps.STARTER.withUserConfiguration(Scheduling.class);
    private static final ApplicationContextRunner OURS = NO_KEY.withPropertyValues("pool.scheduler.max-size=4");

    private static PoolScheduler scheduler(ApplicationContext context) {
        return context.getBean("taskScheduler", PoolTaskScheduler.class).getPoolScheduler();
    }

    private static JobStats row(ApplicationContext context, String name) {
        return scheduler(context).jobs().stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    abstract static class Sweeper {
        @Scheduled(fixedDelay = 3_600_000)
        void sweep() {}
    }

    static class Carts extends Sweeper {
        final AtomicInteger hangs = new AtomicInteger();

        @Scheduled(fixedRate = 10)
        @PoolTask(name = "${hanging.name:hanging}", runTimeout = "30ms")
        void hang() throws InterruptedException {
            hangs.incrementAndGet();
            new CountDownLatch(1).await();
        }

        @Scheduled(fixedDelay = 10)
        void fail() {
            throw new IllegalStateException("planted");
        }

        @Scheduled(initialDelay = 1)
        void warmUp() {}
    }

    @Test
    void eachJobHasARowAndMetersAndOutlivesFailuresAndTimeouts() {
        OURS.withBean(Carts.class).run(context -> {
            MeterRegistry registry = new SimpleMeterRegistry();
            new PoolMeters(context.getBean(Pools.class)).bindTo(registry);
            await().until(() -> row(context, "hanging").failuresInARow() > 1
                    && row(context, "Carts.fail").failuresInARow() > 1
                    && row(context, "Carts.warmUp").lastOutcome() != null
                    && row(context, "Carts.sweep").lastOutcome() != null);

            assertThat(scheduler(context).jobs()).hasSize(4);
            assertThat(row(context, "hanging").lastOutcome()).isEqualTo(Outcome.EXPIRED);
            assertThat(row(context, "hanging").missed()).isPositive();
            assertThat(row(context, "Carts.fail").lastOutcome()).isEqualTo(Outcome.FAILED);
            assertThat(row(context, "Carts.sweep").lastOutcome()).isEqualTo(Outcome.SUCCEEDED);
            await().until(() -> row(context, "Carts.warmUp").nextRun() == null);
            assertThat(registry.get("pool.job.failures")
                            .tags("name", "taskScheduler", "task", "Carts.fail")
                            .gauge()
                            .value())
                    .isGreaterThan(1);
            assertThat(registry.get("pool.job.missed")
                            .tag("task", "hanging")
                            .functionCounter()
                            .count())
                    .isPositive();

            context.getBean(TaskScheduler.class).scheduleWithFixedDelay(() -> {}, Duration.ofHours(1));
            assertThat(registry.find("pool.job.lateness")
                            .tag("task", "PoolTaskSchedulerTest")
                            .timeGauge())
                    .isNotNull();
        });
    }

    @Test
    void withoutAKeyBootsStaysAndAPoolTaskIsWarnedOf(CapturedOutput output) {
        NO_KEY.withBean(Timed.class)
                .run(context -> assertThat(context.getBean("taskScheduler"))
                        .isExactlyInstanceOf(ThreadPoolTaskScheduler.class));
        assertThat(output).contains("@PoolTask on Timed.run has no effect");
    }

    static class Timed {
        @Scheduled(cron = "0 0 0 1 1 *")
        @PoolTask(runTimeout = "1s")
        void run() {}
    }

    @Test
    void keysOutrankBootsAndTheOperatorOutranksBoth(CapturedOutput output) {
        NO_KEY.withBean(Timed.class)
                .withPropertyValues("spring.task.scheduling.pool.size=2", "pool.scheduler.max-size=6")
                .run(context -> {
                    PoolScheduler scheduler = scheduler(context);
                    assertThat(scheduler.settings().toMap())
                            .containsEntry(Setting.CORE_SIZE, 2)
                            .containsEntry(Setting.MAX_SIZE, 6)
                            .containsEntry(Setting.GROWTH, Growth.THREADS_FIRST)
                            .containsEntry(Setting.THREAD_NAME_PREFIX, "scheduling-");

                    var stack = context.getBean(SettingsStacks.class).get("taskScheduler");
                    context.getBean(ThreadPoolTaskScheduler.class).setPoolSize(3);
                    stack.override(Map.of(Setting.CORE_SIZE, 5), "by a test");
                    assertThat(scheduler.getCorePoolSize()).isEqualTo(5);
                    stack.restore("by a test");
                    assertThat(scheduler.getCorePoolSize()).isEqualTo(3);
                });
        assertThat(output).doesNotContain("has no effect");
    }

    @Test
    void aFullSchedulerRefusesNewTimersAndKeepsItsTriggers() {
        OURS.withPropertyValues("pool.scheduler.queue-capacity=1").run(context -> {
            TaskScheduler scheduler = context.getBean(TaskScheduler.class);
            AtomicInteger runs = new AtomicInteger();
            scheduler.schedule(runs::incrementAndGet, trigger -> Instant.now().plusMillis(1));
            await().until(() -> runs.get() > 3);
            assertThatThrownBy(() -> scheduler.schedule(() -> {}, Instant.MAX))
                    .isInstanceOf(TaskRejectedException.class)
                    .hasMessageContaining("Raise pool.scheduler.queue-capacity");
        });
    }

    @Test
    void pendingTimersKeepNoPoolBusyAndAreCancelledAtClose() {
        OURS.run(context -> {
            PoolScheduler scheduler = scheduler(context);
            Future<?> timer = context.getBean(TaskScheduler.class).schedule(() -> {}, Instant.MAX);
            context.getBean(Pools.class).awaitIdle(Duration.ofSeconds(20));
            context.close();
            assertThat(timer).isCancelled();
            assertThat(scheduler.snapshot().count(Outcome.CANCELLED)).isOne();
        });
    }

    @Test
    void aKeyMakesTheBeanWhereBootHasNoneAndTakesNoInjectionFromThePool() {
        Apps.STARTER.withPropertyValues("pool.scheduler.core-size=1").run(context -> {
            assertThat(context.getBean(ThreadPoolTaskScheduler.class)).isInstanceOf(PoolTaskScheduler.class);
            assertThat(context.getBean(Executor.class)).isSameAs(Apps.defaultPool(context));
        });
    }

    @Test
    void theApplicationsOwnSchedulerWinsAndTakesTheKeysIfItIsOurs(CapturedOutput output) {
        OURS.withBean("taskScheduler", PoolTaskScheduler.class, PoolTaskScheduler::new)
                .run(context ->
                        assertThat(scheduler(context).getMaximumPoolSize()).isEqualTo(4));
        assertThat(output).doesNotContain("Nothing uses");

        OURS.withBean(ThreadPoolTaskScheduler.class)
                .run(context -> assertThat(context).doesNotHaveBean(PoolTaskScheduler.class));
        assertThat(output).contains("Nothing uses pool.scheduler.max-size");
    }

    static class Keyed {
        @Scheduled(fixedRate = 1000)
        @PoolTask(priority = 1)
        void run() {}
    }

    @Test
    void mistakesStopStartupAndNameTheirPlace() {
        OURS.withBean(Keyed.class).run(context -> Apps.assertMistake(context).contains("Keyed.run", "priority"));
        OURS.withPropertyValues("pool.scheduler.queue-type=priority")
                .run(context -> Apps.assertMistake(context).contains("pool.scheduler.queue-type", "Use fifo"));
    }
}
