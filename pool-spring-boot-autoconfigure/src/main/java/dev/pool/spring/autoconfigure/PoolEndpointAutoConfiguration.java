package dev.pool.spring.autoconfigure;

import dev.pool.core.diagnosis.StackGroup;
import dev.pool.spring.Pools;
import dev.pool.spring.actuate.ChangeRequestAdvisor;
import dev.pool.spring.actuate.LivePage;
import dev.pool.spring.actuate.PoolsEndpoint;
import dev.pool.spring.actuate.TrailingSlash;
import dev.pool.spring.actuate.WriteAccess;
import dev.pool.spring.tuning.SettingsStacks;
import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.executors.WatchedExecutors;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Adds the {@code pools} endpoint where it is exposed. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnBean(Pools.class)
@Conditional(OnNoOwnEndpoint.class)
public final class PoolEndpointAutoConfiguration {
    PoolEndpointAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    @RegisterReflectionForBinding(StackGroup.class)
    static final class EndpointConfiguration {
        @Bean
        @ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
        PoolsEndpoint poolsEndpoint(
                Pools pools,
                SettingsStacks stacks,
                WatchedExecutors watched,
                PoolWatcher watcher,
                WriteAccess access,
                LivePage page) {
            return new PoolsEndpoint(pools, stacks, watched, watcher, access, page);
        }

        @Bean
        @ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
        WriteAccess poolsEndpointWriteAccess(EndpointAccessResolver access, Environment environment) {
            return new WriteAccess(access, environment);
        }

        @Bean
        @ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
        ChangeRequestAdvisor poolsEndpointAdvisor() {
            return new ChangeRequestAdvisor();
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
        static final class WebFluxConfiguration {
            @Bean
            @ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
            TrailingSlash.OnWebFlux poolsEndpointTrailingSlash(PathMappedEndpoints endpoints) {
                return new TrailingSlash.OnWebFlux(endpoints);
            }
        }
    }
}
