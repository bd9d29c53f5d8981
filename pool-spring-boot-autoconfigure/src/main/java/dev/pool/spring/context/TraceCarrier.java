package dev.pool.spring.context;

import dev.pool.core.internal.context.ContextCarrier;
import io.micrometer.tracing.CurrentTraceContext;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Carries Micrometer Tracing's current span. The MDC names its trace, so without this logs and spans would disagree. */
final class TraceCarrier implements ContextCarrier {
    private final ConfigurableListableBeanFactory beans;
    private final String tracerBean;

    /** Null until the tracer exists. A pool never creates it, since the tracer's own beans may need the pool. */
    private volatile @Nullable CurrentTraceContext current;

    private TraceCarrier(ConfigurableListableBeanFactory beans, String tracerBean) {
        this.beans = beans;
        this.tracerBean = tracerBean;
    }

    /** Empty unless the application, or its parent, has a tracer. */
    static Optional<ContextCarrier> of(ConfigurableListableBeanFactory beans) {
        String[] tracers = beans.getBeanNamesForType(Tracer.class, false, false);
        if (tracers.length == 0) {
            return beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
                    ? of(parent)
                    : Optional.empty();
        }
        return Optional.of(new TraceCarrier(beans, tracers[0]));
    }

    @Override
    public @Nullable Object capture() {
        CurrentTraceContext known = current;
        if (known == null
                && beans.containsSingleton(tracerBean)
                && beans.getSingleton(tracerBean) instanceof Tracer tracer) {
            known = tracer.currentTraceContext();
            current = known;
        }
        TraceContext span = known == null ? null : known.context();
        return span == TraceContext.NOOP ? null : span;
    }

    @Override
    public @Nullable Object restore(@Nullable Object captured) {
        return captured == null ? null : Objects.requireNonNull(current).maybeScope((TraceContext) captured);
    }

    @Override
    public void reset(@Nullable Object previous) {
        if (previous != null) {
            ((CurrentTraceContext.Scope) previous).close();
        }
    }
}
