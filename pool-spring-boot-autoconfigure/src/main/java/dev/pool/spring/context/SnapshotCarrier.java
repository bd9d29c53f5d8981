package dev.pool.spring.context;

import dev.pool.core.internal.context.ContextCarrier;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import org.jspecify.annotations.Nullable;

/** Carries all that Micrometer's context propagation knows. */
final class SnapshotCarrier implements ContextCarrier {
    private final ContextSnapshotFactory snapshots =
            ContextSnapshotFactory.builder().build();

    @Override
    public Object capture() {
        return snapshots.captureAll();
    }

    @Override
    public @Nullable Object restore(@Nullable Object captured) {
        return captured == null ? null : ((ContextSnapshot) captured).setThreadLocals();
    }

    @Override
    public void reset(@Nullable Object previous) {
        if (previous != null) {
            ((ContextSnapshot.Scope) previous).close();
        }
    }
}
