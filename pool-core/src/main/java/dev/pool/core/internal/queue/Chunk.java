package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A run of consecutive slots in {@link Slots}, with the time at which each was filled if the queue keeps times. */
public final class Chunk {
    public static final int SIZE = 256;

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle TIME = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Chunk.class);

    /** The queue-wide index of slot 0. */
    final long base;

    private final @Nullable Object[] slots = new Object[SIZE];
    private final long @Nullable [] times;

    /** Null in the last chunk, and this chunk itself once the head has passed it, so that it keeps nothing alive. */
    volatile @Nullable Chunk next;

    /** Guarded by the lock of Slots, as is {@link #holes}. Null in the first chunk. */
    @Nullable
    Chunk previous;

    int holes;

    static {
        // Linking a handle takes memory. These three run once a slot is won, when it is too late to fail.
        Chunk scratch = new Chunk(0, true);
        scratch.set(0, scratch);
        scratch.setTime(0, scratch.time(0));
    }

    Chunk(long base, boolean timed) {
        this.base = base;
        this.times = timed ? new long[SIZE] : null;
    }

    @Nullable
    Object get(int slot) {
        return SLOT.getVolatile(slots, slot);
    }

    boolean replace(int slot, @Nullable Object expected, Object value) {
        return SLOT.compareAndSet(slots, slot, expected, value);
    }

    /** For a slot that no other thread can change. */
    void set(int slot, Object value) {
        SLOT.setRelease(slots, slot, value);
    }

    /** Written after the slot is won, so a reader that overtakes the producer sees 0: it has hardly waited. */
    void setTime(int slot, long nanoTime) {
        if (times != null) {
            TIME.setOpaque(times, slot, nanoTime);
        }
    }

    long time(int slot) {
        return times == null ? 0 : (long) TIME.getOpaque(times, slot);
    }

    /** Returns {@link #next}, linking a new chunk if there is none. Call it only once every slot is filled. */
    Chunk nextOrAppend() {
        Chunk found = next;
        if (found != null) {
            return found;
        }
        Chunk fresh = new Chunk(base + SIZE, times != null);
        fresh.previous = this;
        Chunk winner = (Chunk) NEXT.compareAndExchange(this, (Chunk) null, fresh);
        return winner == null ? fresh : winner;
    }
}
