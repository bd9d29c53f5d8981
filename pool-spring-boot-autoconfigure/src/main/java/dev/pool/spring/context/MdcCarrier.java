package dev.pool.spring.context;

import dev.pool.core.internal.context.ContextCarrier;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Carries the logging MDC. Null stands for an empty one. */
final class MdcCarrier implements ContextCarrier {
    @Override
    public @Nullable Object capture() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        return entries == null || entries.isEmpty() ? null : entries;
    }

    @Override
    public @Nullable Object restore(@Nullable Object captured) {
        Object own = capture();
        if (captured != null || own != null) {
            write(captured);
        }
        return own;
    }

    /** To clear an empty MDC would drop its thread-local entries, which the next read allocates again. */
    @Override
    public void reset(@Nullable Object previous) {
        if (previous != null || capture() != null) {
            write(previous);
        }
    }

    @SuppressWarnings("unchecked")
    private static void write(@Nullable Object entries) {
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap((Map<String, String>) entries);
        }
    }
}
