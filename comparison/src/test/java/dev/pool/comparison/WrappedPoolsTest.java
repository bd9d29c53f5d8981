package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;

/** A pool stays listed, metered and drained, whatever has become of its bean. */
@Timeout(20)
class WrappedPoolsTest {
    enum Wrapper {
        INTERFACE_PROXY(pool -> new ProxyFactory(pool).getProxy()),
        CLASS_PROXY(pool -> {
            ProxyFactory factory = new ProxyFactory(pool);
            factory.setProxyTargetClass(true);
            return factory.getProxy();
        }),
        SECURITY(pool -> new DelegatingSecurityContextAsyncTaskExecutor((AsyncTaskExecutor) pool)),
        LAMBDA(pool -> (TaskExecutor) ((Executor) pool)::execute),
        SPY(pool -> spy(pool));

        @SuppressWarnings("ImmutableEnumChecker")
        final UnaryOperator<Object> wrap;

        Wrapper(UnaryOperator<Object> wrap) {
            this.wrap = wrap;
        }
    }

    static class Wrapping {
        @Bean
        static BeanPostProcessor wrapping(Environment environment) {
            Wrapper wrapper = environment.getRequiredProperty("wrapper", Wrapper.class);
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return bean instanceof PoolTaskExecutor ? wrapper.wrap.apply(bean) : bean;
                }
            };
        }
    }

    static class Database implements DisposableBean {
        volatile boolean open = true;

        @Override
        public void destroy() {
            open = false;
        }
    }

    @ParameterizedTest
    @EnumSource
    void wrappedByAPostProcessor(Wrapper wrapper) throws Exception {
        assertListedMeteredAndDrained(Scenario.of(Wrapping.class, Database.class)
                .properties("wrapper=" + wrapper, "pool.executors.mail.max-size=1"));
    }

    static class HiddenInABeanMethod {
        @Bean
        Executor mail() {
            PoolTaskExecutor pool = new PoolTaskExecutor();
            pool.initialize();
            return new DelegatingSecurityContextAsyncTaskExecutor(pool);
        }
    }

    static class DeclaredAsAnExecutor {
        @Bean
        Executor mail() {
            PoolTaskExecutor pool = new PoolTaskExecutor();
            pool.initialize();
            return pool;
        }
    }

    static class MadeOnFirstUse {
        @Bean
        @Lazy
        Executor mail() {
            return new PoolTaskExecutor();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {HiddenInABeanMethod.class, DeclaredAsAnExecutor.class, MadeOnFirstUse.class})
    void madeByTheApplication(Class<?> configuration) throws Exception {
        assertListedMeteredAndDrained(Scenario.of(configuration, Database.class));
    }

    /** Spring would not have known of such an executor, and so never have shut it down. */
    @Test
    void aHiddenPoolIsNeverInterrupted() throws Exception {
        assertThat(Scenario.of(HiddenInABeanMethod.class)
                        .properties("spring.lifecycle.timeout-per-shutdown-phase=50ms")
                        .<String>withStarter(app -> {
                            Job job = Job.on(app.context().getBean("mail", Executor.class));
                            app.context().close();
                            return job.release();
                        }))
                .isEqualTo(Job.FINISHED);
    }

    static class OnePerUse {
        @Bean
        @Scope("prototype")
        PoolTaskExecutor batch() {
            return new PoolTaskExecutor();
        }
    }

    @Test
    void aPoolOfAnotherScopeIsNotListedAndKeepsToTheSameLimit() throws Exception {
        Scenario.of(OnePerUse.class)
                .properties("spring.lifecycle.timeout-per-shutdown-phase=50ms")
                .withStarter(app -> {
                    PoolTaskExecutor batch = app.context().getBean("batch", PoolTaskExecutor.class);
                    Job job = Job.on(batch);
                    assertThat(app.bean(Pools.class).find("batch")).isEmpty();
                    batch.destroy();
                    return assertThat(job.ending()).isEqualTo(Job.INTERRUPTED);
                });
    }

    private static void assertListedMeteredAndDrained(Scenario scenario) throws Exception {
        scenario.withStarter(app -> {
            Pools pools = app.bean(Pools.class);
            Executor mail = app.context().getBean("mail", Executor.class);
            PoolTaskExecutor pool = pools.find("mail").orElseThrow();
            mail.execute(() -> {});
            pools.awaitIdle(Duration.ofSeconds(10));
            MeterRegistry meters = app.bean(MeterRegistry.class);
            assertThat(List.of(
                            meters.get("pool.tasks").tags("name", "mail", "outcome", "succeeded"),
                            meters.get("executor.completed").tags("name", "mail")))
                    .allMatch(meter -> meter.functionCounter().count() == 1);

            Database database = app.bean(Database.class);
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            Job.on(mail, Duration.ofMillis(100));
            mail.execute(() -> written.complete(database.open));
            app.context().close();
            assertThat(written).isCompletedWithValue(true);
            assertThat(pool.getThreadPoolExecutor().isShutdown()).isTrue();
            return null;
        });
    }

    static class Mocked {
        @Bean
        PoolTaskExecutor reports() {
            return mock(PoolTaskExecutor.class);
        }
    }

    @Test
    void aMockIsNoPool() throws Exception {
        assertThat(Scenario.of(Mocked.class)
                        .with(Library.MVC)
                        .properties("pool.executors.mail.max-size=1", "management.endpoints.web.exposure.include=*")
                        .<String>withStarter(app -> app.get("/actuator/pools")))
                .contains("\"mail\"")
                .doesNotContain("\"reports\"");
    }
}
