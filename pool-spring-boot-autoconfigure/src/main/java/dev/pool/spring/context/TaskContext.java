package dev.pool.spring.context;

import dev.pool.core.PoolBuilder;
import dev.pool.core.internal.context.ContextCarrier;
import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Chooses what a pool carries into its tasks. Each carrier's class is loaded only if its library is there. */
public final class TaskContext {
    private TaskContext() {}

    /**
     * Gives the builder the carriers that its {@code context} setting and the application's libraries ask for.
     *
     * @param builder of the pool
     * @param beans those of the pool's application, if it has one
     * @param loader finds the libraries
     */
    public static void carry(
            PoolBuilder builder, @Nullable ConfigurableListableBeanFactory beans, @Nullable ClassLoader loader) {
        ContextMode mode = builder.settings().context();
        List<ContextCarrier> carriers = new ArrayList<>();
        // Outermost, since the others write to the MDC as they open and close.
        if (mode != ContextMode.NONE && ClassUtils.isPresent("org.slf4j.MDC", loader)) {
            carriers.add(new MdcCarrier());
        }
        if (mode == ContextMode.ALL) {
            if (!ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", loader)) {
                throw new InvalidSettingException(
                        builder.name(),
                        Setting.CONTEXT,
                        mode,
                        "Micrometer's context propagation is not on the classpath",
                        "Add the dependency io.micrometer:context-propagation, or use mdc.");
            }
            carriers.add(new SnapshotCarrier());
        }
        if (mode != ContextMode.NONE && beans != null && ClassUtils.isPresent("io.micrometer.tracing.Tracer", loader)) {
            TraceCarrier.of(beans).ifPresent(carriers::add);
        }
        if (ClassUtils.isPresent("org.springframework.security.core.context.SecurityContextHolder", loader)) {
            carriers.add(new SecurityCarrier());
        }
        carriers.stream().reduce(NestedCarriers::new).ifPresent(Internals.of(builder)::carry);
    }
}
