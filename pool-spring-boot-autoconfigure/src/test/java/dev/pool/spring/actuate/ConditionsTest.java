package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps;
import dev.pool.spring.Pools;
import dev.pool.spring.autoconfigure.PoolEndpointAutoConfiguration;
import dev.pool.spring.autoconfigure.PoolMetricsAutoConfiguration;
import dev.pool.spring.autoconfigure.PoolPageAutoConfiguration;
import dev.pool.spring.autoconfigure.PoolWatcherAutoConfiguration;
import dev.pool.spring.metrics.PoolMeters;
import dev.pool.spring.tuning.RefreshListener;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** When the endpoint, the meters and the refresh listener are there. */
class ConditionsTest {
    private static final ApplicationContextRunner BARE = Apps.STARTER.withConfiguration(
            AutoConfigurations.of(PoolEndpointAutoConfiguration.class, PoolMetricsAutoConfiguration.class));
    private static final ApplicationContextRunner HIDDEN = BARE.withConfiguration(AutoConfigurations.of(
            EndpointAutoConfiguration.class, PoolPageAutoConfiguration.class, PoolWatcherAutoConfiguration.class));
    private static final ApplicationContextRunner EXPOSED =
            HIDDEN.withPropertyValues("management.endpoints.web.exposure.include=pools");

    @Test
    void theEndpointIsThereOnlyIfExposed() {
        EXPOSED.run(context -> assertThat(context).hasSingleBean(PoolsEndpoint.class));
        HIDDEN.run(
                context -> assertThat(context).hasSingleBean(PoolMeters.class).doesNotHaveBean(PoolsEndpoint.class));
    }

    @Test
    void nothingListensForARefreshWithoutSpringCloud() {
        EXPOSED.run(context -> assertThat(context).doesNotHaveBean(RefreshListener.class));
    }

    @Test
    void turningThePoolsOffTurnsAllOff() {
        EXPOSED.withPropertyValues("pool.enabled=false")
                .run(context ->
                        assertThat(context).doesNotHaveBean(PoolsEndpoint.class).doesNotHaveBean(PoolMeters.class));
    }

    @Test
    void thePoolsNeedNeitherTheActuatorNorMicrometer() {
        BARE.withPropertyValues("management.endpoints.web.exposure.include=pools")
                .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate", "io.micrometer.core"))
                .run(context -> assertThat(context)
                        .hasSingleBean(Pools.class)
                        .doesNotHaveBean(PoolsEndpoint.class)
                        .doesNotHaveBean(PoolMeters.class));
    }
}
