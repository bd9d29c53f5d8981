package dev.pool.spring;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static dev.pool.spring.Apps.settings;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** What applications do to a {@code ThreadPoolTaskExecutor} keeps working. */
@Timeout(60)
class PoolTaskExecutorTest {
    private static ApplicationContextRunner customized(ThreadPoolTaskExecutorCustomizer customizer) {
        return Apps.STARTER.withBean(ThreadPoolTaskExecutorCustomizer.class, () -> customizer);
    }

    private static Thread threadOf(ThreadPoolTaskExecutor executor) throws Exception {
        return executor.submit(Thread::currentThread).get();
    }

    @Test
    void bootsCustomizersOutrankKeysAndReachOnlyTheDefaultPool() {
        customized(executor -> {
                    executor.setCorePoolSize(8); // Boot's own default, which its builder has just passed too.
                    executor.setMaxPoolSize(executor.getMaxPoolSize() * 2);
                    executor.setQueueCapacity(7);
                    executor.setKeepAliveSeconds(9);
                    executor.setPrestartAllCoreThreads(true);
                    executor.setThreadNamePrefix("custom-");
                    executor.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
                })
                .withPropertyValues("pool.core-size=2", "pool.max-size=10", "pool.executors.mail.core-size=1")
                .run(context -> {
                    PoolTaskExecutor pool = defaultPool(context);
                    assertThat(settings(pool).toMap())
                            .containsAllEntriesOf(Map.of(
                                    Setting.CORE_SIZE,
                                    8,
                                    Setting.MAX_SIZE,
                                    20,
                                    Setting.QUEUE_CAPACITY,
                                    7,
                                    Setting.KEEP_ALIVE,
                                    Duration.ofSeconds(9),
                                    Setting.REJECTION_POLICY,
                                    RejectionPolicy.CALLER_RUNS));
                    assertThat(pool.getPoolSize()).isEqualTo(8);
                    assertThat(threadOf(pool).getName()).startsWith("custom-");
                    assertThat(Apps.pool(context, "mail").getMaxPoolSize()).isEqualTo(1);
                });
    }

    @Test
    void theApplicationsOwnBuilderBeanIsObeyed() {
        Apps.STARTER
                .withBean(
                        ThreadPoolTaskExecutorBuilder.class,
                        () -> new ThreadPoolTaskExecutorBuilder()
                                .corePoolSize(3)
                                .customizers(executor -> executor.setDaemon(true)))
                .run(context -> {
                    assertThat(defaultPool(context).getCorePoolSize()).isEqualTo(3);
                    assertThat(threadOf(defaultPool(context)).isDaemon()).isTrue();
                });
    }

    @Test
    void threadsAreThePoolsOwnUntilASetterAsksOtherwise() {
        Apps.STARTER.run(context -> {
            Thread thread = threadOf(defaultPool(context));
            assertThat(thread.isDaemon()).isFalse();
            assertThat(thread.getContextClassLoader())
                    .isSameAs(context.getBeanFactory().getBeanClassLoader());
        });
        customized(executor -> executor.setThreadPriority(3))
                .run(context -> assertThat(threadOf(defaultPool(context)))
                        .returns(3, Thread::getPriority)
                        .returns("task-1", Thread::getName));
        customized(executor -> executor.setThreadFactory(task -> new Thread(task, "made")))
                .run(context ->
                        assertThat(threadOf(defaultPool(context)).getName()).isEqualTo("made"));
    }

    @Test
    void settersChangeARunningPoolAndGettersFollowIt() {
        Apps.STARTER.run(context -> {
            ThreadPoolTaskExecutor executor = context.getBean(ThreadPoolTaskExecutor.class);
            executor.setQueueCapacity(5);
            executor.setCorePoolSize(20);
            executor.setMaxPoolSize(30);
            executor.setAllowCoreThreadTimeOut(false);
            executor.setThreadNamePrefix("late-");
            executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
            executor.getThreadPoolExecutor().setKeepAliveTime(7, SECONDS);
            assertThatThrownBy(() -> executor.setCorePoolSize(31)).isInstanceOf(IllegalArgumentException.class);

            assertThat(settings(defaultPool(context)))
                    .returns(20, PoolSettings::coreSize)
                    .returns(30, PoolSettings::maxSize)
                    .returns(5, PoolSettings::queueCapacity)
                    .returns(false, PoolSettings::allowCoreThreadTimeout)
                    .returns(RejectionPolicy.DISCARD, PoolSettings::rejectionPolicy);
            assertThat(executor.getKeepAliveSeconds()).isEqualTo(7);
            assertThat(executor.getCorePoolSize()).isEqualTo(20);
            assertThat(threadOf(executor).getName()).isEqualTo("late-1");
        });
    }

    @Test
    void initializingAgainKeepsThePoolUnlessASettingNeedsANewOne() {
        customized(ThreadPoolTaskExecutor::initialize).run(context -> {
            PoolTaskExecutor executor = defaultPool(context);
            PoolExecutor first = executor.getThreadPoolExecutor();
            executor.initialize();
            assertThat(executor.getThreadPoolExecutor()).isSameAs(first);

            executor.setQueueCapacity(0);
            assertThat(first.settings().queueType()).isEqualTo(QueueType.FIFO);
            executor.initialize();
            assertThat(settings(executor).queueType()).isEqualTo(QueueType.SYNCHRONOUS);
            assertThat(first.isShutdown()).isTrue();
            assertThat(executor.submit(() -> 1).get()).isEqualTo(1);
        });
    }

    static class Decorators {
        static final ThreadLocal<String> TRAIL = ThreadLocal.withInitial(() -> "");

        @Bean
        @Order(2)
        TaskDecorator outer() {
            return marking("outer ");
        }

        @Bean
        @Order(1)
        TaskDecorator inner() {
            return marking("inner");
        }

        private static TaskDecorator marking(String mark) {
            return task -> () -> {
                TRAIL.set(TRAIL.get() + mark);
                task.run();
            };
        }
    }

    @Test
    void decoratorBeansWrapEveryPoolsTasksOnceTheLastOutermost() {
        Apps.STARTER
                .withUserConfiguration(Decorators.class)
                .withPropertyValues("pool.executors.mail.core-size=1")
                .run(context -> assertThat(context.getBean(Pools.class).all())
                        .extracting(pool -> pool.submit(Decorators.TRAIL::get).get())
                        .containsExactly("outer inner", "outer inner"));
    }

    @Test
    void aPoolCustomizerSeesTheConfiguredValuesAndHasTheLastWord() {
        List<String> seen = new CopyOnWriteArrayList<>();
        Apps.STARTER
                .withPropertyValues("pool.executors.mail.core-size=1")
                .withBean(PoolCustomizer.class, () -> builder -> {
                    seen.add(builder.name() + " " + builder.settings().coreSize());
                    if (builder.name().equals("mail")) {
                        builder.coreSize(2)
                                .queue(new LinkedBlockingQueue<>(3))
                                .threadFactory(task -> new Thread(task, "made"));
                    }
                })
                .run(context -> {
                    PoolTaskExecutor mail = Apps.pool(context, "mail");
                    assertThat(seen).containsExactlyInAnyOrder("applicationTaskExecutor 8", "mail 1");
                    assertThat(mail.getQueueCapacity()).isEqualTo(3);
                    assertThat(threadOf(mail).getName()).isEqualTo("made");
                });
    }

    @Test
    void aValueRefusedInCodeIsNotBlamedOnAKey() {
        customized(executor -> executor.setCorePoolSize(-1))
                .withPropertyValues("pool.core-size=2")
                .run(context -> assertMistake(context).contains("pool.core-size = '-1'", "set in code"));
    }
}
