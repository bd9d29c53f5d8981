package dev.pool.spring;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;

@Timeout(60)
class TaskContextTest {
    private final ApplicationContextRunner oneThread = Apps.STARTER.withPropertyValues("pool.max-size=1");

    @AfterEach
    void clearMdc() {
        MDC.clear();
    }

    private static String describeMdc() {
        return MDC.get("request") + " " + MDC.get("scribble");
    }

    private static String scribble() {
        String before = describeMdc();
        MDC.put("scribble", "left behind");
        return before;
    }

    @ParameterizedTest
    @ValueSource(strings = {"mdc", "all"})
    void theCallersMdcIsVisibleAndNothingReachesTheNextTask(String mode) {
        oneThread.withPropertyValues("pool.context=" + mode).run(context -> {
            PoolTaskExecutor pool = defaultPool(context);
            MDC.put("request", "42");
            assertThat(pool.submit(TaskContextTest::scribble).get()).isEqualTo("42 null");
            MDC.clear();
            assertThat(pool.submit(TaskContextTest::scribble).get()).isEqualTo("null null");
            assertThat(pool.submit(TaskContextTest::scribble).get()).isEqualTo("null null");
        });
    }

    @Test
    void callerRunsLeavesTheCallersMdcAsItWasEvenIfADecoratorClearsIt() {
        oneThread
                .withPropertyValues("pool.queue-capacity=0", "pool.rejection-policy=caller-runs")
                .withBean(
                        TaskDecorator.class,
                        () -> task -> () -> {
                            task.run();
                            MDC.clear();
                        })
                .run(context -> {
                    try (Gate gate = Gate.on(defaultPool(context))) {
                        MDC.put("request", "42");
                        assertThat(defaultPool(context).submitCompletable(TaskContextTest::scribble))
                                .isCompletedWithValue("42 null");
                        assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("request", "42"));
                    }
                });
    }

    @Test
    void allWithoutMicrometersLibraryStopsStartup() {
        oneThread
                .withPropertyValues("pool.context=all")
                .withClassLoader(new FilteredClassLoader("io.micrometer.context"))
                .run(context ->
                        assertMistake(context).contains("pool.context = 'all'", "io.micrometer:context-propagation"));
    }

    @Test
    void noneCarriesNothing() {
        oneThread.withPropertyValues("pool.context=none").run(context -> {
            MDC.put("request", "42");
            assertThat(defaultPool(context).submit(TaskContextTest::describeMdc).get())
                    .isEqualTo("null null");
        });
    }

    @ParameterizedTest
    @CsvSource({"all, true", "mdc, false"})
    void onlyAllCarriesTheObservation(String mode, boolean carried) {
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(any -> true);
        oneThread.withPropertyValues("pool.context=" + mode).run(context -> {
            PoolTaskExecutor pool = defaultPool(context);
            Observation request = Observation.start("request", registry);
            try (Observation.Scope scope = request.openScope()) {
                assertThat(pool.submit(registry::getCurrentObservation).get()).isSameAs(carried ? request : null);
            }
            assertThat(pool.submit(registry::getCurrentObservation).get()).isNull();
        });
    }
}
