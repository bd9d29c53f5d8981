package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.Handles;
import dev.pool.core.internal.support.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** One end of {@link Slots}, on a cache line of its own so that producers and consumers do not disturb each other. */
abstract class Cursor extends Padded {
    private static final VarHandle CHUNK = Handles.field(MethodHandles.lookup(), "chunk", Chunk.class);
    private static final AtomicLongFieldUpdater<Cursor> HINT = AtomicLongFieldUpdater.newUpdater(Cursor.class, "hint");

    /** Only moves forward. */
    volatile Chunk chunk;

    /** An index at or before this end. A late writer can move it back, which costs a scan of one chunk at most. */
    volatile long hint;

    private Cursor(Chunk chunk) {
        this.chunk = chunk;
    }

    static Cursor at(Chunk chunk) {
        return new Cursor(chunk) {
            @SuppressWarnings("unused")
            long end0, end1, end2, end3, end4, end5, end6, end7;
        };
    }

    /** Release is enough: whoever reads the hint needs only to see the slots before it, and may miss it. */
    void hintAt(long index) {
        HINT.lazySet(this, index);
    }

    /** The loser owes nothing: another thread has moved the cursor at least as far. */
    void advance(Chunk from, Chunk to) {
        CHUNK.compareAndSet(this, from, to);
    }
}
