package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.RemovableEntry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A waiting {@code Runnable} with what decides its place. A backlog may also hold bare ones, which have none of this. */
public abstract class Entry extends RemovableEntry implements Runnable {
    /** By {@link System#nanoTime}. */
    public final long submittedAt;

    /** Taken once, by the submitter. */
    final int keyHash;

    /** Its place among the keys or the priorities. The queue's lock guards it. */
    @Nullable
    Object node;

    protected Entry(long submittedAt, @Nullable Object key) {
        super(key != null);
        this.submittedAt = submittedAt;
        this.keyHash = Objects.hashCode(key);
    }

    /** The argument if it is an entry with a key, and otherwise null. */
    public static @Nullable Entry keyed(@Nullable Runnable queued) {
        return queued instanceof Entry entry && entry.hasKey() ? entry : null;
    }

    public final boolean hasKey() {
        return pinned;
    }

    protected abstract @Nullable Object key();

    protected abstract int priority();

    /** What orders it among those of its priority, if that is {@code Comparable}. */
    protected abstract Object work();
}
