package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.context.annotation.Bean;

/** The application's beans take the place of the starter's. */
class OwnBeansTest {
    @WebEndpoint(id = "pools")
    public static class SwimmingPools {
        @ReadOperation
        public String read() {
            return "open";
        }
    }

    static class Named {
        @Bean
        SwimmingPools poolsEndpoint() {
            return new SwimmingPools();
        }
    }

    @Test
    void anEndpointOfTheSameIdStaysTheApplications() throws Exception {
        for (Class<?> source : new Class<?>[] {SwimmingPools.class, Named.class}) {
            Scenario.of(source)
                    .with(Library.MVC, Library.ACTUATOR)
                    .properties("management.endpoints.web.exposure.include=pools")
                    .bothGive("open", app -> app.get("/actuator/pools"));
        }
    }

    static class OwnMeters {
        @Bean
        MeterBinder poolTaskExecutorMeters() {
            return registry -> {};
        }
    }

    @Test
    void aBinderOfTheSameNameReplacesThePoolsMeters() throws Exception {
        Scenario.Probe<Boolean> hasMeters =
                app -> app.bean(MeterRegistry.class).find("pool.tasks").meter() != null;
        assertThat(Scenario.of().withStarter(hasMeters)).isTrue();
        assertThat(Scenario.of(OwnMeters.class).withStarter(hasMeters)).isFalse();
    }
}
