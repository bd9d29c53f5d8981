package dev.pool.spring.autoconfigure;

import dev.pool.spring.Pools;
import dev.pool.spring.actuate.LivePage;
import dev.pool.spring.actuate.PoolsEndpoint;
import dev.pool.spring.actuate.ReactiveCsrf;
import dev.pool.spring.actuate.ServletCsrf;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Gives the {@code pools} endpoint its live page, and under Spring Security gives the page its CSRF token. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@ConditionalOnBean(Pools.class)
@Conditional(OnNoOwnEndpoint.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnAvailableEndpoint(endpoint = PoolsEndpoint.class)
@ImportRuntimeHints(PoolPageAutoConfiguration.Files.class)
public final class PoolPageAutoConfiguration {
    private static final String SECURITY = "org.springframework.security.web.csrf.CsrfToken";

    PoolPageAutoConfiguration() {}

    @Bean
    LivePage poolsEndpointPage(ObjectProvider<ServletCsrf> csrf) {
        return new LivePage(() -> csrf.ifAvailable(ServletCsrf::offerToken));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = SECURITY)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class OnServlets {
        @Bean
        ServletCsrf poolsEndpointPageCsrf() {
            return new ServletCsrf();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = SECURITY)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class OnWebFlux {
        @Bean
        ReactiveCsrf poolsEndpointPageCsrf() {
            return new ReactiveCsrf();
        }
    }

    static class Files implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.resources().registerPattern("dev/pool/spring/actuate/*");
        }
    }
}
