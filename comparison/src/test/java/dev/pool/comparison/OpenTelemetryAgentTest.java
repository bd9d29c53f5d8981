package dev.pool.comparison;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import org.junit.jupiter.api.Tag;

/** Needs the profile {@code opentelemetry-agent}. */
@Tag("opentelemetry-agent")
class OpenTelemetryAgentTest extends AgentContract {
    @Override
    @SuppressWarnings("MustBeClosedChecker") // The caller closes it.
    AutoCloseable enter() {
        return GlobalOpenTelemetry.getTracer("test")
                .spanBuilder("order")
                .setNoParent()
                .startSpan()
                .makeCurrent();
    }

    @Override
    String current() {
        SpanContext span = Span.current().getSpanContext();
        return span.isValid() ? span.getTraceId() : NONE;
    }

    @Override
    String contextOfRequest() {
        return current();
    }
}
