package dev.pool.spring.tuning;

import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.REJECTION_POLICY;
import static dev.pool.core.settings.Setting.SHUTDOWN_TIMEOUT;
import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static dev.pool.spring.Apps.settings;
import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.spring.Apps;
import dev.pool.spring.PoolCustomizer;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.properties.PoolConfiguration;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;

@Timeout(60)
class SettingsStackTest {
    private static SettingsStack stack(ConfigurableApplicationContext context) {
        return context.getBean(SettingsStacks.class).get(DEFAULT_POOL);
    }

    private static void refresh(ConfigurableApplicationContext context, String... keys) {
        TestPropertyValues.of(keys).applyTo(context);
        new RefreshListener(
                        context.getBean(SettingsStacks.class),
                        () -> PoolConfiguration.bind(context.getEnvironment(), context))
                .onApplicationEvent(new ContextRefreshedEvent(context));
    }

    /** Each layer up to {@code top} sets the core size to its own rank, or all set it to the default. */
    private static void assertStrongest(Layer top, boolean sameValues) {
        ToIntFunction<Layer> size =
                layer -> sameValues ? 8 : EnumSet.range(Layer.BOOT, layer).size();
        ApplicationContextRunner app = Apps.STARTER;
        for (Layer layer : EnumSet.range(Layer.BOOT, top)) {
            int value = size.applyAsInt(layer);
            app = switch (layer) {
                case BOOT -> app.withPropertyValues("spring.task.execution.pool.core-size=" + value);
                case KEYS -> app.withPropertyValues("pool.core-size=" + value);
                case SETTER ->
                    app.withBean(ThreadPoolTaskExecutorCustomizer.class, () -> pool -> pool.setCorePoolSize(value));
                case CUSTOMIZER -> app.withBean(PoolCustomizer.class, () -> builder -> builder.coreSize(value));
                default -> app;
            };
        }
        app.withPropertyValues("pool.max-size=10").run(context -> {
            if (top.compareTo(Layer.RUNTIME) >= 0) {
                defaultPool(context).getThreadPoolExecutor().setCorePoolSize(size.applyAsInt(Layer.RUNTIME));
            }
            if (top == Layer.OPERATOR) {
                stack(context).override(Map.of(CORE_SIZE, size.applyAsInt(top)), "by a test");
            }
            assertThat(stack(context).layerOf(CORE_SIZE)).isEqualTo(top);
            assertThat(defaultPool(context).getCorePoolSize()).isEqualTo(size.applyAsInt(top));

            refresh(context, "pool.core-size=9");
            assertThat(defaultPool(context).getCorePoolSize())
                    .isEqualTo(top.compareTo(Layer.KEYS) > 0 ? size.applyAsInt(top) : 9);
        });
    }

    @ParameterizedTest
    @EnumSource(names = "DEFAULT", mode = EnumSource.Mode.EXCLUDE)
    void theStrongestLayerWinsAlsoAcrossARefreshAndWhenItsValueIsNoDifferent(Layer top) {
        assertStrongest(top, false);
        assertStrongest(top, true);
    }

    @Test
    void everyWayOfChangingTheRunningPoolEndsAnOverrideAndOutlivesARestore() {
        Apps.STARTER.run(context -> {
            PoolExecutor pool = defaultPool(context).getThreadPoolExecutor();
            Duration five = Duration.ofSeconds(5);
            stack(context)
                    .override(
                            Map.of(
                                    CORE_SIZE,
                                    2,
                                    MAX_SIZE,
                                    20,
                                    KEEP_ALIVE,
                                    five,
                                    REJECTION_POLICY,
                                    RejectionPolicy.BLOCK),
                            "by a test");
            pool.setKeepAliveTime(5, SECONDS);
            pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
            pool.retune(now -> now.with(Map.of(MAX_SIZE, 30)));

            assertThat(stack(context).overridden()).isEqualTo(Map.of(CORE_SIZE, 8));
            stack(context).restore("by a test");
            assertThat(pool.settings())
                    .returns(8, PoolSettings::coreSize)
                    .returns(30, PoolSettings::maxSize)
                    .returns(five, PoolSettings::keepAlive)
                    .returns(RejectionPolicy.DISCARD, PoolSettings::rejectionPolicy);
        });
    }

    @Test
    void theCoreSizeLiftsOnlyAMaximumThatNobodyHasSet() {
        Apps.STARTER.run(context -> {
            defaultPool(context).getThreadPoolExecutor().setCorePoolSize(16);
            refresh(context, "pool.keep-alive=5s");
            stack(context).restore("by a test");
            assertThat(settings(defaultPool(context)))
                    .returns(16, PoolSettings::coreSize)
                    .returns(16, PoolSettings::maxSize)
                    .returns(Duration.ofSeconds(5), PoolSettings::keepAlive);
        });
        Apps.STARTER
                .withBean(PoolCustomizer.class, () -> builder -> builder.maxSize(8))
                .run(context -> {
                    assertThatThrownBy(() -> defaultPool(context).setCorePoolSize(16))
                            .hasMessageContaining("above max-size (8)");
                    assertThat(stack(context).layerOf(CORE_SIZE)).isEqualTo(Layer.DEFAULT);
                });
    }

    @Test
    void whatSpringsSettersImplyYieldsToACustomizer() {
        Apps.STARTER
                .withPropertyValues("spring.task.execution.pool.queue-capacity=5")
                .withBean(PoolCustomizer.class, () -> builder -> builder.growth(Growth.THREADS_FIRST))
                .run(context ->
                        assertThat(defaultPool(context).getMaxPoolSize()).isEqualTo(8));
    }

    @Test
    void codeIsBlamedEvenWhereAKeyHasTheSameValue() {
        Apps.STARTER
                .withPropertyValues("pool.core-size=9")
                .withBean(
                        PoolCustomizer.class,
                        () -> builder -> builder.coreSize(9).maxSize(4))
                .run(context -> assertMistake(context).contains("set in code"));
    }

    @Test
    void everyPoolsShutdownTimeoutFollowsBootsPhase() {
        Apps.STARTER
                .withPropertyValues(
                        "spring.lifecycle.timeout-per-shutdown-phase=2m",
                        "pool.executors.mail.core-size=1",
                        "pool.executors.own.shutdown-timeout=2m")
                .run(context -> {
                    assertThat(context.getBean(Pools.class).all())
                            .extracting(pool -> settings(pool).shutdownTimeout())
                            .containsOnly(Duration.ofMinutes(2));
                    SettingsStacks stacks = context.getBean(SettingsStacks.class);
                    assertThat(stacks.get("mail").layerOf(SHUTDOWN_TIMEOUT)).isEqualTo(Layer.DEFAULT);
                    assertThat(stacks.get("own").layerOf(SHUTDOWN_TIMEOUT)).isEqualTo(Layer.KEYS);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void inlineRunsEveryPoolsTasksOnTheCaller(String virtualThreads) {
        Apps.STARTER
                .withPropertyValues(
                        "pool.inline=true",
                        "pool.executors.mail.core-size=1",
                        "spring.task.execution.mode=force",
                        "spring.threads.virtual.enabled=" + virtualThreads)
                .withBean("own", Executor.class, PoolTaskExecutor::new)
                .run(context -> assertThat(context.getBean(Pools.class).all())
                        .extracting(pool ->
                                pool.submitCompletable(Thread::currentThread).getNow(null))
                        .hasSize(3)
                        .containsOnly(Thread.currentThread()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyInterruptOnCancelLetsACompletableFutureInterrupt(boolean on) {
        Apps.STARTER.withPropertyValues("pool.interrupt-on-cancel=" + on).run(context -> {
            CountDownLatch started = new CountDownLatch(1);
            CompletableFuture<Void> cancelled = new CompletableFuture<>();
            CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
            CompletableFuture<Void> task = defaultPool(context).submitCompletable(() -> {
                started.countDown();
                try {
                    (on ? new CompletableFuture<>() : cancelled).get();
                    interrupted.complete(Thread.interrupted());
                } catch (InterruptedException | ExecutionException e) {
                    interrupted.complete(true);
                }
            });
            started.await();
            task.cancel(true);
            cancelled.complete(null);
            assertThat(interrupted.get()).isEqualTo(on);
        });
    }
}
