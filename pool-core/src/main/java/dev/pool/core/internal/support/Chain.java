package dev.pool.core.internal.support;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list whose nodes carry their own links, so that any node leaves in constant time. Its owner's lock guards it. */
public final class Chain<N extends Chain.Link<N>> {
    /** A node, in one chain at most. */
    public abstract static class Link<N> {
        public @Nullable N older;

        public @Nullable N newer;
    }

    private @Nullable N oldest;
    private @Nullable N newest;

    public @Nullable N oldest() {
        return oldest;
    }

    public @Nullable N newest() {
        return newest;
    }

    public void add(N node) {
        node.older = newest;
        if (newest == null) {
            oldest = node;
        } else {
            newest.newer = node;
        }
        newest = node;
    }

    public void remove(N node) {
        if (node.older == null) {
            oldest = node.newer;
        } else {
            node.older.newer = node.newer;
        }
        if (node.newer == null) {
            newest = node.older;
        } else {
            node.newer.older = node.older;
        }
        node.older = null;
        node.newer = null;
    }

    public List<N> toList() {
        List<N> nodes = new ArrayList<>();
        for (N node = oldest; node != null; node = node.newer) {
            nodes.add(node);
        }
        return nodes;
    }
}
