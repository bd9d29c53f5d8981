package dev.pool.core.internal.queue;

import org.jspecify.annotations.Nullable;

/** An element that remembers its slot, so that {@link Slots} can remove it without a search. */
public abstract class RemovableEntry {
    /**
     * Written before the CAS that fills the slot, which publishes both fields. A stale pair is harmless: removal is a
     * CAS that expects this element in that slot.
     */
    @Nullable
    Chunk chunk;

    int slot;

    /** Whether it may leave the queue only under the lock. A poll then returns it and leaves it in its slot. */
    protected final boolean pinned;

    protected RemovableEntry(boolean pinned) {
        this.pinned = pinned;
    }

    /** Call once it is out of the queue, if it may live on: its chunk leads to later ones. */
    public final void forgetSlot() {
        chunk = null;
    }
}
