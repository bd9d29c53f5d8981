package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.SenderContext;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** With Micrometer Tracing, the trace in a task's log lines is that of the spans that it starts. */
@Timeout(60)
class TracingTest {
    private final Scenario app = Ways.scenario().with(Library.TRACING);

    /** The trace of the log, of a new span, of a new observation, and in the header of an outgoing request. */
    private static String traces(App app) {
        Tracer tracer = app.bean(Tracer.class);
        ObservationRegistry registry = app.bean(ObservationRegistry.class);
        Map<String, String> headers = new HashMap<>();
        SenderContext<Map<String, String>> request = new SenderContext<>(Map::put);
        request.setCarrier(headers);
        Observation.createNotStarted("request", () -> request, registry).observe(() -> {});
        return Stream.of(
                        String.valueOf(MDC.get("traceId")),
                        tracer.nextSpan().context().traceId(),
                        Observation.createNotStarted("step", registry).observe(() -> currentTrace(app)),
                        headers.get("traceparent").split("-", -1)[1])
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private static String currentTrace(App app) {
        Span span = app.bean(Tracer.class).currentSpan();
        return span == null ? "none" : span.context().traceId();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=b", "pool.context=all"})
    void aTasksLogsAndSpansHaveItsSubmittersTrace(String property) throws Exception {
        app.properties(property).withStarter(running -> {
            Observation.createNotStarted("order", running.bean(ObservationRegistry.class))
                    .observeChecked(() -> {
                        assertThat(Ways.read(running, () -> traces(running))).containsExactly(currentTrace(running));
                    });

            Tracer tracer = running.bean(Tracer.class);
            try (Tracer.SpanInScope scope = tracer.withSpan(tracer.nextSpan().start())) {
                assertThat(Ways.read(running, () -> traces(running))).containsExactly(currentTrace(running));
            }

            assertThat(Ways.read(running, () -> MDC.get("traceId") + " " + currentTrace(running)))
                    .as("the next task")
                    .containsExactly("null none");
            return null;
        });
    }

    @Test
    void aControllersCallableHasTheRequestsTrace() throws Exception {
        String same = app.with(Library.MVC)
                .withStarter(running -> Ways.throughMvc(running, () -> {
                    String trace = currentTrace(running);
                    return () -> traces(running).replace(trace, "the request's");
                }));
        assertThat(same).isEqualTo("the request's");
    }

    @Test
    void withContextNoneATaskHasNoTraceAsOnStockBoot() throws Exception {
        app.properties("pool.context=none").bothGive(List.of("null none"), running -> {
            Tracer tracer = running.bean(Tracer.class);
            try (Tracer.SpanInScope scope = tracer.withSpan(tracer.nextSpan().start())) {
                return Ways.read(running, () -> MDC.get("traceId") + " " + currentTrace(running));
            }
        });
    }
}
