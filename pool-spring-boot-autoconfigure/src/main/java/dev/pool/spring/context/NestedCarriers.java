package dev.pool.spring.context;

import dev.pool.core.internal.context.ContextCarrier;
import org.jspecify.annotations.Nullable;

/** One carrier inside another. It allocates only when the inner one has something to keep. */
@SuppressWarnings("ReferenceEquality")
record NestedCarriers(ContextCarrier outer, ContextCarrier inner) implements ContextCarrier {
    /** Anything but a pair of this very instance's is the outer value alone. */
    private record Pair(NestedCarriers owner, @Nullable Object outer, Object inner) {}

    @Override
    public @Nullable Object capture() {
        return join(outer.capture(), inner.capture());
    }

    @Override
    public @Nullable Object restore(@Nullable Object captured) {
        Object previous = outer.restore(outerOf(captured));
        try {
            return join(previous, inner.restore(innerOf(captured)));
        } catch (Throwable failure) {
            outer.reset(previous);
            throw failure;
        }
    }

    @Override
    public void reset(@Nullable Object previous) {
        try {
            inner.reset(innerOf(previous));
        } finally {
            outer.reset(outerOf(previous));
        }
    }

    private @Nullable Object join(@Nullable Object ofOuter, @Nullable Object ofInner) {
        return ofInner == null ? ofOuter : new Pair(this, ofOuter, ofInner);
    }

    private @Nullable Object outerOf(@Nullable Object joined) {
        return joined instanceof Pair pair && pair.owner == this ? pair.outer : joined;
    }

    private @Nullable Object innerOf(@Nullable Object joined) {
        return joined instanceof Pair pair && pair.owner == this ? pair.inner : null;
    }
}
