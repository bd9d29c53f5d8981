package dev.pool.spring;

import static dev.pool.spring.Apps.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.spring.tuning.SettingsStacks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** {@code new PoolTaskExecutor()} in the place of {@code new ThreadPoolTaskExecutor()}. */
@Timeout(60)
class OneWordTest {
    private static ApplicationContextRunner withMail(Supplier<Executor> bean) {
        return Apps.STARTER.withBean("mail", Executor.class, bean);
    }

    private static <T extends ThreadPoolTaskExecutor> T with(T executor, Consumer<ThreadPoolTaskExecutor> setters) {
        setters.accept(executor);
        return executor;
    }

    private static PoolTaskExecutor listed(ApplicationContext context, String name) {
        assertThat(context.getBean(SettingsStacks.class).find(name)).isPresent();
        return context.getBean(Pools.class).find(name).orElseThrow();
    }

    private static String threadOf(Executor executor) {
        return CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), executor)
                .join();
    }

    private static List<Object> describe(ThreadPoolTaskExecutor executor) {
        ThreadPoolExecutor pool = executor.getThreadPoolExecutor();
        return List.of(
                pool.getCorePoolSize(),
                pool.getMaximumPoolSize(),
                pool.getQueue().remainingCapacity(),
                pool.getKeepAliveTime(TimeUnit.SECONDS),
                pool.allowsCoreThreadTimeOut(),
                pool.getRejectedExecutionHandler().getClass(),
                executor.getThreadNamePrefix(),
                threadOf(executor).replaceAll("\\d", ""));
    }

    static Stream<Consumer<ThreadPoolTaskExecutor>> setters() {
        return Stream.of(
                executor -> {},
                ThreadPoolTaskExecutor::initialize,
                executor -> executor.setMaxPoolSize(4),
                executor -> executor.setCorePoolSize(20),
                executor -> executor.setQueueCapacity(0),
                executor -> {
                    executor.setMaxPoolSize(10);
                    executor.setCorePoolSize(2);
                    executor.setQueueCapacity(50);
                    executor.setKeepAliveSeconds(5);
                    executor.setAllowCoreThreadTimeOut(true);
                    executor.setThreadNamePrefix("own-");
                    executor.setRejectedExecutionHandler(new ThreadPoolExecutor.CallerRunsPolicy());
                    executor.initialize();
                },
                executor -> {
                    executor.initialize();
                    executor.setCorePoolSize(3);
                    executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
                    executor.setRejectedExecutionHandler(new OwnHandler());
                    executor.setQueueCapacity(0);
                    executor.setThreadNamePrefix("late-");
                });
    }

    static class OwnHandler extends ThreadPoolExecutor.AbortPolicy {}

    @ParameterizedTest
    @MethodSource("setters")
    void hasTheBeansNameTheSettersValuesAndSpringsDefaults(Consumer<ThreadPoolTaskExecutor> setters) {
        withMail(() -> with(new ThreadPoolTaskExecutor(), setters)).run(spring -> {
            List<Object> expected = describe(spring.getBean("mail", ThreadPoolTaskExecutor.class));
            withMail(() -> with(new PoolTaskExecutor(), setters)).run(context -> {
                assertThat(listed(context, "mail")).isSameAs(context.getBean("mail"));
                assertThat(describe(listed(context, "mail"))).isEqualTo(expected);
                assertThat(settings(listed(context, "mail")).growth()).isEqualTo(Growth.QUEUE_FIRST);
            });
            withMail(() -> with(new PoolTaskExecutor(), setters))
                    .withPropertyValues("pool.enabled=false")
                    .run(context ->
                            assertThat(describe(Apps.pool(context, "mail"))).isEqualTo(expected));
        });
    }

    @Test
    void keysAndCustomizersReachItAndDecoratorBeansDoNot() {
        withMail(() -> with(new PoolTaskExecutor(), executor -> executor.setCorePoolSize(2)))
                .withPropertyValues("pool.executors.mail.core-size=5", "pool.executors.mail.max-size=6")
                .withBean(PoolCustomizer.class, () -> builder -> builder.stuckAfter(Duration.ofSeconds(7)))
                .withBean(TaskDecorator.class, () -> task -> {
                    throw new AssertionError("Spring's executor would not have been given it");
                })
                .run(context -> {
                    assertThat(settings(listed(context, "mail")))
                            .returns(2, PoolSettings::coreSize)
                            .returns(6, PoolSettings::maxSize)
                            .returns(Growth.THREADS_FIRST, PoolSettings::growth)
                            .returns(Duration.ofSeconds(7), PoolSettings::stuckAfter);
                    assertThat(threadOf(listed(context, "mail"))).isEqualTo("mail-1");
                });
    }

    @Test
    void aSubclassKeepsItsHooksAndItsThreads() {
        List<String> calls = new CopyOnWriteArrayList<>();
        withMail(() -> new PoolTaskExecutor() {
                    @Override
                    public Thread createThread(Runnable task) {
                        return new Thread(task, "made");
                    }

                    @Override
                    protected void beforeExecute(Thread thread, Runnable task) {
                        calls.add("before on " + thread.getName());
                    }

                    @Override
                    protected void afterExecute(Runnable task, Throwable thrown) {
                        calls.add("after");
                    }
                })
                .run(context -> {
                    listed(context, "mail").execute(() -> calls.add("task"));
                    await().untilAsserted(() -> assertThat(calls).containsExactly("before on made", "task", "after"));
                });
    }

    @Test
    void aSubclassKeepsItsQueue() {
        BlockingQueue<Runnable> own = new LinkedBlockingDeque<>(7);
        withMail(() -> {
                    PoolTaskExecutor made = new PoolTaskExecutor() {
                        @Override
                        protected BlockingQueue<Runnable> createQueue(int capacity) {
                            return capacity == 7 ? own : super.createQueue(capacity);
                        }
                    };
                    made.setQueueCapacity(7);
                    return made;
                })
                .run(context -> {
                    try (Gate gate = new Gate()) {
                        listed(context, "mail").execute(gate);
                        listed(context, "mail").execute(gate);
                        await().untilAsserted(() -> assertThat(own).hasSize(1));
                    }
                });
    }

    /** Of the kind that passes failures to a handler, and Spring's callbacks to the executor. */
    record Wrapper(ThreadPoolTaskExecutor inner) implements Executor, InitializingBean, DisposableBean {
        @Override
        public void execute(Runnable task) {
            inner.execute(task);
        }

        @Override
        public void afterPropertiesSet() {
            inner.afterPropertiesSet();
        }

        @Override
        public void destroy() {
            inner.destroy();
        }
    }

    @Test
    void behindAWrapperItIsListedTunedAndDrained() {
        List<Integer> ran = new CopyOnWriteArrayList<>();
        withMail(() -> new Wrapper(new PoolTaskExecutor())).run(context -> {
            PoolTaskExecutor pool = listed(context, "mail");
            assertThat(pool).isSameAs(context.getBean("mail", Wrapper.class).inner());
            context.getBean(SettingsStacks.class).get("mail").override(Map.of(Setting.CORE_SIZE, 2), "by a test");
            assertThat(pool.getCorePoolSize()).isEqualTo(2);
            for (int i = 0; i < 1000; i++) {
                pool.execute(() -> ran.add(1));
            }
        });
        assertThat(ran).hasSize(1000);
    }

    @Test
    void theExecutorInsideCanBeTheBean() {
        withMail(() -> with(new PoolTaskExecutor(), ThreadPoolTaskExecutor::initialize)
                        .getThreadPoolExecutor())
                .run(context -> {
                    assertThat(listed(context, "mail").getThreadPoolExecutor()).isSameAs(context.getBean("mail"));
                    assertThat(threadOf(context.getBean("mail", PoolExecutor.class)))
                            .isEqualTo("mail-1");
                });
    }

    @EnableAsync
    static class Work {
        @Async
        public CompletableFuture<String> where() {
            return CompletableFuture.completedFuture(Thread.currentThread().getName());
        }
    }

    static class BeanConfigurer implements AsyncConfigurer {
        private final Executor executor = with(new PoolTaskExecutor(), ThreadPoolTaskExecutor::initialize);

        @Override
        public Executor getAsyncExecutor() {
            return executor;
        }
    }

    @Test
    void inAFieldOfAnAsyncConfigurerItHasThatBeansName() {
        Apps.STARTER
                .withUserConfiguration(Work.class)
                .withBean("jobs", BeanConfigurer.class)
                .run(context -> {
                    assertThat(context.getBean(Work.class).where().get()).isEqualTo("jobs-1");
                    assertThat(listed(context, "jobs").getThreadPoolExecutor().getTaskCount())
                            .isPositive();
                });
    }

    static class Configurer implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return with(new PoolTaskExecutor(), ThreadPoolTaskExecutor::initialize);
        }
    }

    @Test
    void madeByAnAsyncConfigurerItHasANameThatNoOtherPoolHas() {
        ApplicationContextRunner app = Apps.STARTER.withUserConfiguration(Work.class, Configurer.class);
        app.run(context -> {
            assertThat(context.getBean(Work.class).where().get()).isEqualTo("asyncExecutor-1");
            assertThat(listed(context, "asyncExecutor").getCorePoolSize()).isEqualTo(1);
        });
        app.withPropertyValues("pool.executors.asyncExecutor.core-size=3").run(context -> {
            assertThat(context.getBean(Work.class).where().get()).isEqualTo("asyncExecutor-2-1");
            assertThat(listed(context, "asyncExecutor").getCorePoolSize()).isEqualTo(3);
        });
    }

    static class Others {
        @Bean
        Executor outer(List<String> dependency) {
            return new PoolTaskExecutor();
        }

        @Bean
        List<String> dependency() {
            return List.of(new PoolTaskExecutor().getPoolName());
        }

        @Bean
        Object untyped() {
            return new PoolTaskExecutor();
        }

        @Bean
        @Scope("prototype")
        Executor perUse() {
            return new PoolTaskExecutor();
        }
    }

    @Test
    void onlyASingletonExecutorLendsItsName() {
        Apps.STARTER.withUserConfiguration(Others.class).run(context -> {
            PoolTaskExecutor perUse = Apps.pool(context, "perUse");
            assertThat(threadOf(perUse)).isEqualTo("perUse-1");
            perUse.shutdown();
            assertThat(context.getBean("dependency")).isEqualTo(List.of("PoolTaskExecutor"));
            assertThat(context.getBean(Pools.class).all())
                    .extracting(PoolTaskExecutor::getPoolName)
                    .containsExactly("outer", "untyped");
            assertThat(listed(context, "untyped")).isSameAs(context.getBean("untyped"));
        });
    }

    @Test
    void aFailedBeanLeavesNoOwnerOnTheThread() {
        withMail(() -> {
                    throw new IllegalStateException("broken");
                })
                .run(context -> assertThat(context).hasFailed());

        PoolTaskExecutor alone = with(new PoolTaskExecutor(), ThreadPoolTaskExecutor::initialize);
        assertThat(threadOf(alone)).isEqualTo("PoolTaskExecutor-1");
        alone.shutdown();
    }
}
