package dev.pool.core.internal.order;

import dev.pool.core.internal.support.Heap;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The entries of each key in use, in order. A key with no entry has no queue. The slots' lock guards it. */
final class KeyQueues {
    /** Equal to the queue of an equal key, and so its own key in the table. */
    static final class KeyQueue implements Comparable<KeyQueue> {
        /** Immutable keys whose order agrees with {@code equals}, and whose hashes a stranger can make collide. */
        private static final List<Class<?>> ORDERED = List.of(String.class, Long.class, UUID.class);

        private final int hash;

        /** The newest entry stands for the key, since that of an entry which has left is free to change. */
        private KeyNode last;

        /** From then on it is found by identity alone. */
        private boolean closed;

        KeyQueue(KeyNode only) {
            this.hash = only.entry.keyHash;
            this.last = only;
        }

        private Object key() {
            return Objects.requireNonNull(last.entry.key());
        }

        /** Keys that cannot be compared share a queue, which keeps the order of both. */
        @Override
        public boolean equals(@Nullable Object other) {
            try {
                return !closed && other instanceof KeyQueue that && !that.closed && Objects.equals(key(), that.key());
            } catch (Throwable incomparable) {
                return true;
            }
        }

        @Override
        public int hashCode() {
            return hash;
        }

        /** Lets the table keep equal hashes in a tree. Keys of all other classes tie. */
        @Override
        public int compareTo(KeyQueue other) {
            int type = ORDERED.indexOf(key().getClass());
            int byType = Integer.compare(type, ORDERED.indexOf(other.key().getClass()));
            return byType != 0 || type < 0 ? byType : Comparables.compare(key(), other.key());
        }
    }

    static {
        Heap.initialize(MethodHandles.lookup(), KeyQueue.class);
    }

    /** A hash table never shrinks, so one that grew past this many keys is replaced when it empties. */
    private static final int KEPT_TABLE = 1024;

    /** Null in place of an empty one that had grown. */
    private @Nullable Map<KeyQueue, KeyQueue> table;

    private boolean grown;

    boolean isFree(Entry entry) {
        return table == null || !table.containsKey(new KeyNode(entry).queue);
    }

    /** Puts the entry at the end of its key's queue. */
    KeyNode join(Entry entry) {
        KeyNode node = new KeyNode(entry);
        KeyQueue existing = putIfAbsent(node.queue);
        if (existing != null) {
            node.queue = existing;
            node.ahead = existing.last;
            existing.last.behind = node;
            existing.last = node;
        }
        entry.node = node;
        return node;
    }

    private @Nullable KeyQueue putIfAbsent(KeyQueue fresh) {
        if (table == null) {
            table = new HashMap<>();
        }
        grown |= table.size() > KEPT_TABLE;
        try {
            return table.putIfAbsent(fresh, fresh);
        } catch (OutOfMemoryError e) {
            close(fresh); // The table adds first, and then grows.
            throw e;
        }
    }

    /** Takes a node out of its queue, from any place. */
    void leave(KeyNode node) {
        KeyNode ahead = node.ahead;
        KeyNode behind = node.behind;
        node.entry.node = null;
        if (ahead != null) {
            ahead.behind = behind;
        }
        if (behind != null) {
            behind.ahead = ahead;
        } else if (ahead != null) {
            node.queue.last = ahead;
        } else {
            close(node.queue);
        }
    }

    private void close(KeyQueue queue) {
        Map<KeyQueue, KeyQueue> open = Objects.requireNonNull(table);
        queue.closed = true;
        try {
            open.remove(queue);
        } catch (OutOfMemoryError shrinkingTree) {
            // A closed queue that stays behind equals no key.
        }
        if (grown && open.isEmpty()) {
            table = null;
            grown = false;
        }
    }
}
