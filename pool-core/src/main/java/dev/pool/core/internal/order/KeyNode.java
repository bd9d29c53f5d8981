package dev.pool.core.internal.order;

import dev.pool.core.internal.support.Chain;
import org.jspecify.annotations.Nullable;

/** An entry's place in the queue of its key. The slots' lock guards it. Its inherited links are those of the held. */
final class KeyNode extends Chain.Link<KeyNode> {
    final Entry entry;

    KeyQueues.KeyQueue queue;

    /** Null for the first of its key. */
    @Nullable
    KeyNode ahead;

    @Nullable
    KeyNode behind;

    /** Whether it has left the slots and still waits. If it is also the first of its key, it is ready. */
    boolean held;

    /** The index of the slot that it left to be held, which gives its age. */
    long index;

    @Nullable
    KeyNode nextReady;

    /** Starts as the only node of a new queue. */
    KeyNode(Entry entry) {
        this.entry = entry;
        this.queue = new KeyQueues.KeyQueue(this);
    }
}
