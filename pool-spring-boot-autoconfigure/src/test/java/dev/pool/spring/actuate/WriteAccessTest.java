package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.pool.spring.Apps;
import dev.pool.spring.autoconfigure.PoolEndpointAutoConfiguration;
import dev.pool.spring.autoconfigure.PoolPageAutoConfiguration;
import dev.pool.spring.autoconfigure.PoolWatcherAutoConfiguration;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.web.WebOperation;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.convert.ApplicationConversionService;

/** Which keys open the endpoint's writes. {@link MvcEndpointTest} shows the refusal over HTTP. */
class WriteAccessTest {
    @ParameterizedTest
    @CsvSource({
        "false, endpoint.pools.enabled=true",
        "false, endpoints.enabled-by-default=true",
        "false, endpoints.enabled-by-default=false endpoint.pools.enabled=true",
        "false, endpoints.access.default=none endpoint.pools.enabled=true",
        "false, endpoints.access.default=read-only endpoint.pools.enabled=true",
        "false, endpoints.enabled-by-default=true endpoint.pools.access=read-only",
        "false, endpoint.pools.access=unrestricted endpoints.access.max-permitted=read-only",
        "true, endpoints.access.default=unrestricted",
        "true, endpoints.access.default=unrestricted endpoint.pools.enabled=true",
        "true, endpoints.enabled-by-default=true endpoint.pools.access=UNRESTRICTED"
    })
    void onlyAnAccessKeyOpensThem(boolean open, String keys) {
        WebOperation write = mock();
        when(write.getType()).thenReturn(OperationType.WRITE);
        Apps.STARTER
                .withInitializer(
                        context -> context.getEnvironment().setConversionService(new ApplicationConversionService()))
                .withConfiguration(AutoConfigurations.of(
                        EndpointAutoConfiguration.class,
                        PoolEndpointAutoConfiguration.class,
                        PoolPageAutoConfiguration.class,
                        PoolWatcherAutoConfiguration.class))
                .withPropertyValues("management.endpoints.web.exposure.include=pools")
                .withPropertyValues(Arrays.stream(keys.split(" "))
                        .map("management."::concat)
                        .toArray(String[]::new))
                .run(context -> {
                    WriteAccess access = context.getBean(WriteAccess.class);
                    assertThat(access.match(write, EndpointId.of("pools"), Access.READ_ONLY))
                            .isEqualTo(open);
                    assertThat(access.match(write, EndpointId.of("loggers"), Access.UNRESTRICTED))
                            .isTrue();
                });
    }
}
