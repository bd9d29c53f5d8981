package dev.pool.spring.autoconfigure;

import dev.pool.spring.Pools;
import dev.pool.spring.metrics.PoolHistograms;
import dev.pool.spring.metrics.PoolMeters;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Adds the pools' meters. Boot binds them to each registry once all beans exist. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Pools.class)
public final class PoolMetricsAutoConfiguration {
    PoolMetricsAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(name = "poolTaskExecutorMeters")
    PoolMeters poolTaskExecutorMeters(Pools pools) {
        return new PoolMeters(pools);
    }

    /** Unordered and registered after the application's customizers, so it sees what they have set. */
    @Bean
    @ConditionalOnMissingBean(name = "poolTaskExecutorHistograms")
    PoolHistograms poolTaskExecutorHistograms() {
        return new PoolHistograms();
    }
}
