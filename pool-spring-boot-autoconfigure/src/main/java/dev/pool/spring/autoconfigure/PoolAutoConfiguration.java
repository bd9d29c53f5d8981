package dev.pool.spring.autoconfigure;

import dev.pool.spring.PoolCustomizer;
import dev.pool.spring.Pools;
import dev.pool.spring.async.AsyncMethodsPostProcessor;
import dev.pool.spring.async.ScheduledMethods;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolKeys;
import dev.pool.spring.properties.PoolProperties;
import dev.pool.spring.tuning.RefreshListener;
import dev.pool.spring.tuning.SettingsStacks;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes a bean of each configured pool, and sends {@code @Async} calls to them. It never enables those itself. */
@AutoConfiguration
@Conditional(OnPoolEnabled.class)
@ImportRuntimeHints(PoolAutoConfiguration.BoundKeys.class)
public final class PoolAutoConfiguration {
    static final String FACTORY = "poolTaskExecutorFactory";
    static final String SCHEDULER_FACTORY = "poolTaskSchedulerFactory";

    PoolAutoConfiguration() {}

    @Bean
    static PoolRegistrar poolTaskExecutorRegistrar(ConfigurableApplicationContext context) {
        return new PoolRegistrar(context);
    }

    @Bean
    static AsyncMethodsPostProcessor poolAsyncMethodsPostProcessor(ConfigurableListableBeanFactory beans) {
        return new AsyncMethodsPostProcessor(beans);
    }

    @Bean
    static BuilderReplacement poolBuilderReplacement() {
        return new BuilderReplacement();
    }

    /** Static, since a pool may be made as early as the post-processors that depend on it. */
    @Bean(SettingsStacks.BEAN)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SettingsStacks poolSettingsStacks(Environment environment, ConfigurableListableBeanFactory beans) {
        return new SettingsStacks(
                PoolConfiguration.bind(environment, beans),
                builder -> beans.getBeanProvider(PoolCustomizer.class)
                        .orderedStream()
                        .forEach(customizer -> customizer.customize(builder)));
    }

    @Bean(FACTORY)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolFactory poolTaskExecutorFactory(ConfigurableListableBeanFactory beans, SettingsStacks stacks) {
        return new PoolFactory(beans, stacks);
    }

    /** Lazy, so that an application without the scheduler's keys does not load it. */
    @Bean(SCHEDULER_FACTORY)
    @Lazy
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SchedulerFactory poolTaskSchedulerFactory(ConfigurableListableBeanFactory beans, SettingsStacks stacks) {
        return new SchedulerFactory(beans, stacks);
    }

    @Bean
    static ScheduledMethods poolScheduledMethods(ConfigurableListableBeanFactory beans) {
        return new ScheduledMethods(beans);
    }

    @Bean
    @ConditionalOnClass(name = RefreshListener.EVENT)
    RefreshListener poolTaskExecutorRefresh(
            Environment environment, ConfigurableListableBeanFactory beans, SettingsStacks stacks) {
        return new RefreshListener(stacks, () -> PoolConfiguration.bind(environment, beans));
    }

    @Bean
    Pools poolTaskExecutors(ConfigurableApplicationContext context) {
        return new Pools(context);
    }

    /** After {@link Pools}, which creates the lazy pools. */
    @Bean
    UnusedKeysCheck poolUnusedKeysCheck(
            ConfigurableListableBeanFactory beans, SettingsStacks stacks, Environment environment) {
        return new UnusedKeysCheck(beans, stacks, environment);
    }

    static final class BoundKeys extends BindableRuntimeHintsRegistrar {
        BoundKeys() {
            super(PoolProperties.class, PoolKeys.class);
        }
    }
}
