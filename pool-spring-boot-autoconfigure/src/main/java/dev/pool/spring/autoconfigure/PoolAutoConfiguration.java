package dev.pool.spring.autoconfigure;

import dev.pool.spring.DrainRegistrar;
import dev.pool.spring.PoolFactory;
import dev.pool.spring.Pools;
import dev.pool.spring.async.AsyncMethodsPostProcessor;
import dev.pool.spring.properties.PoolProperties;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;

/** Makes a bean of each configured pool, and sends {@code @Async} calls to them. It never enables those itself. */
@AutoConfiguration
@Conditional(OnPoolEnabled.class)
public final class PoolAutoConfiguration {
    static final String FACTORY = "poolTaskExecutorFactory";

    PoolAutoConfiguration() {}

    @Bean
    static PoolRegistrar poolTaskExecutorRegistrar(Environment environment) {
        return new PoolRegistrar(environment);
    }

    @Bean
    static AsyncMethodsPostProcessor poolAsyncMethodsPostProcessor(ConfigurableListableBeanFactory beans) {
        return new AsyncMethodsPostProcessor(beans);
    }

    @Bean(FACTORY)
    PoolFactory poolTaskExecutorFactory(Environment environment, ConfigurableListableBeanFactory beans) {
        return new PoolFactory(PoolProperties.bind(environment), beans);
    }

    @Bean
    static DrainRegistrar poolTaskExecutorDrainRegistrar(ConfigurableApplicationContext context) {
        return new DrainRegistrar(context);
    }

    @Bean
    Pools poolTaskExecutors(ConfigurableApplicationContext context) {
        return new Pools(context);
    }
}
