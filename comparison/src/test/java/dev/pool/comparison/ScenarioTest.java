package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Every other test here is worthless unless the two applications differ by the starter, and by nothing else. */
class ScenarioTest {
    @Test
    void stockBootHasNothingOfTheStarter() throws Exception {
        Scenario.Probe<List<Object>> probe = app -> List.of(
                app.executor().getClass().getSimpleName(),
                ClassUtils.isPresent("dev.pool.core.PoolExecutor", app.context().getClassLoader()),
                hasBeanFrom("dev.pool.spring", app),
                hasBeanFrom("io.micrometer.core", app));

        assertThat(Scenario.of().onStock(probe)).containsExactly("ThreadPoolTaskExecutor", false, false, false);
        assertThat(Scenario.of().withStarter(probe)).containsExactly("PoolTaskExecutor", true, true, true);
    }

    @Test
    void noRegistryExportsUnlessItIsPointedAtAMock() throws Exception {
        Scenario.of()
                .with(Library.ACTUATOR, Library.DATADOG, Library.STATSD)
                .bothGive(
                        List.of("simpleMeterRegistry"),
                        app -> List.of(app.context().getBeanNamesForType(MeterRegistry.class)));
    }

    @ParameterizedTest
    @CsvSource({"MVC, http-nio", "WEBFLUX, reactor-http"})
    void eachWebStackRunsOnItsUsualServer(Library stack, String thread) throws Exception {
        Scenario.of(Threads.class)
                .with(stack)
                .bothGive(true, app -> app.get("/").startsWith(thread));
    }

    private static boolean hasBeanFrom(String prefix, App app) {
        return Arrays.stream(app.context().getBeanDefinitionNames())
                .map(app.context()::getType)
                .filter(Objects::nonNull)
                .anyMatch(type -> type.getName().startsWith(prefix));
    }

    @RestController
    static class Threads {
        @GetMapping("/")
        String thread() {
            return Thread.currentThread().getName();
        }
    }
}
