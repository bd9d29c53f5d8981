package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.util.ClassUtils;

/** Carries the submitter's context into a task, and leaves the thread that runs the task as it was. */
final class TaskContext {
    private TaskContext() {}

    /** Adds the decorators that the builder's {@code context} setting asks for. */
    static void carry(PoolBuilder builder, @Nullable ClassLoader loader) {
        ContextMode mode = builder.settings().context();
        if (mode == ContextMode.ALL) {
            if (!ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", loader)) {
                throw new InvalidSettingException(
                        builder.name(),
                        Setting.CONTEXT,
                        mode,
                        "Micrometer's context propagation is not on the classpath",
                        "Add the dependency io.micrometer:context-propagation, or use mdc.");
            }
            builder.taskDecorator(new ContextPropagatingTaskDecorator()::decorate);
        }
        if (mode != ContextMode.NONE && ClassUtils.isPresent("org.slf4j.MDC", loader)) {
            builder.taskDecorator(WithMdc::new);
        }
    }

    private static final class WithMdc implements Runnable {
        private final Runnable task;
        private final @Nullable Map<String, String> submitters = read();

        WithMdc(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            Map<String, String> own = read();
            if (submitters != null || own != null) {
                write(submitters);
            }
            try {
                task.run();
            } finally {
                // To clear an empty MDC would drop its thread-local entries, which the next read allocates again.
                if (submitters != null || own != null || read() != null) {
                    write(own);
                }
            }
        }

        /** Null if the MDC is empty. */
        private static @Nullable Map<String, String> read() {
            Map<String, String> entries = MDC.getCopyOfContextMap();
            return entries == null || entries.isEmpty() ? null : entries;
        }

        private static void write(@Nullable Map<String, String> entries) {
            if (entries == null) {
                MDC.clear();
            } else {
                MDC.setContextMap(entries);
            }
        }
    }
}
