package dev.pool.spring.autoconfigure;

import dev.pool.spring.Pools;
import dev.pool.spring.actuate.Boot3Health;
import dev.pool.spring.actuate.Boot4Health;
import dev.pool.spring.properties.PoolProperties;
import dev.pool.spring.watch.FindingMeters;
import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.WatchedMeters;
import dev.pool.spring.watch.executors.ExecutorBeans;
import dev.pool.spring.watch.executors.WatchedExecutors;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Watches the pools and the other executors, and reports the findings as a gauge and as health. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnBean(Pools.class)
public final class PoolWatcherAutoConfiguration {
    /** Boot names the contributor after the bean, less this suffix. */
    private static final String HEALTH = "poolsHealthIndicator";

    PoolWatcherAutoConfiguration() {}

    @Bean
    static ExecutorBeans poolExecutorBeans(ConfigurableListableBeanFactory beans, Environment environment) {
        return new ExecutorBeans(beans, PoolProperties.watchesOthers(environment));
    }

    @Bean
    WatchedExecutors poolWatchedExecutors(ApplicationContext context, ExecutorBeans beans, Pools pools) {
        return new WatchedExecutors(context, beans, pools);
    }

    @Bean
    PoolWatcher poolTaskExecutorWatcher(Pools pools, WatchedExecutors watched, BeanFactory beans) {
        List<String> appPackages =
                AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
        return new PoolWatcher(pools, watched, appPackages);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static class Meters {
        @Bean
        FindingMeters poolFindingMeters(Pools pools, WatchedExecutors watched, PoolWatcher watcher) {
            return new FindingMeters(pools, watched, watcher);
        }

        @Bean
        WatchedMeters poolWatchedMeters(WatchedExecutors watched) {
            return new WatchedMeters(watched);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator")
    static class HealthOnBoot3 {
        @Bean(HEALTH)
        @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("pools")
        @ConditionalOnMissingBean(name = HEALTH)
        Boot3Health health(Pools pools, PoolWatcher watcher) {
            return new Boot3Health(pools, watcher);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator")
    static class HealthOnBoot4 {
        @Bean(HEALTH)
        @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("pools")
        @ConditionalOnMissingBean(name = HEALTH)
        Boot4Health health(Pools pools, PoolWatcher watcher) {
            return new Boot4Health(pools, watcher);
        }
    }
}
