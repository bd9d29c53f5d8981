package dev.pool.core.internal.order;

import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Padded;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order of priority. The owner's lock guards all but {@link #size}.
 *
 * <p>Each priority in use has a bucket that lists its entries in arrival order. The highest bucket's oldest entry goes
 * next, unless its work is {@code Comparable}: then the least of those that it can be compared with goes in its place.
 * So tasks of unrelated types are never compared, and plain ones cost constant time. A {@code Comparable} task that is
 * overtaken again and again holds back the plain ones that came after it.
 *
 * <p>Each change allocates first, so one that runs out of memory has changed nothing.
 */
final class PriorityBuckets extends Padded {
    private static final class Bucket {
        /** Boxed once, so that removing the bucket allocates nothing. */
        final Integer priority;

        final Chain<Node> nodes = new Chain<>();

        /** By {@link Comparables#family}. Null until there is one. */
        @Nullable
        Map<Class<?>, TreeSet<Node>> families;

        Bucket(Integer priority) {
            this.priority = priority;
        }

        NavigableSet<Node> family(Class<?> type) {
            if (families == null) {
                families = new HashMap<>();
            }
            return families.computeIfAbsent(type, any -> new TreeSet<>(NATURAL_THEN_ARRIVAL));
        }
    }

    /** A node's place among those of all priorities. */
    private static final class Arrival extends Chain.Link<Arrival> {
        final long number;
        final long submittedAt;

        Arrival(long number, long submittedAt) {
            this.number = number;
            this.submittedAt = submittedAt;
        }
    }

    static final class Node extends Chain.Link<Node> {
        final Entry entry;
        private final Bucket bucket;
        private final Arrival arrival;
        private final @Nullable NavigableSet<Node> family;

        private Node(Entry entry, Bucket bucket, Arrival arrival, @Nullable NavigableSet<Node> family) {
            this.entry = entry;
            this.bucket = bucket;
            this.arrival = arrival;
            this.family = family;
        }
    }

    private static final Comparator<Node> NATURAL_THEN_ARRIVAL = (left, right) -> {
        int natural = left == right ? 0 : Comparables.compare(left.entry.work(), right.entry.work());
        return natural != 0 ? natural : Long.compare(left.arrival.number, right.arrival.number);
    };

    private static final AtomicIntegerFieldUpdater<PriorityBuckets> SIZE =
            AtomicIntegerFieldUpdater.newUpdater(PriorityBuckets.class, "size");

    private final TreeMap<Integer, Bucket> buckets = new TreeMap<>();
    private final Chain<Arrival> arrivals = new Chain<>();
    private long everAdded;

    /** The highest bucket, or null if there is none. */
    private @Nullable Bucket top;

    /** Release stores are enough: a reader without the lock needs only their order with those of the inbox. */
    private volatile int size;

    int size() {
        return size;
    }

    void add(Entry entry) {
        Integer priority = entry.priority();
        Bucket known = buckets.get(priority);
        Bucket bucket = known != null ? known : new Bucket(priority);
        Class<?> type = Comparables.family(entry.work());
        Arrival arrival = new Arrival(everAdded++, entry.submittedAt);
        Node node = new Node(entry, bucket, arrival, type == null ? null : bucket.family(type));
        if (node.family != null) {
            node.family.add(node);
        }
        if (known == null) {
            buckets.put(priority, bucket);
            top = top == null || priority > top.priority ? bucket : top;
        }
        bucket.nodes.add(node);
        arrivals.add(arrival);
        entry.node = node;
        SIZE.lazySet(this, size + 1);
    }

    /** The priority of the entry that goes next. There must be one, as for {@link #peek} and {@link #poll}. */
    int topPriority() {
        return Objects.requireNonNull(top).priority;
    }

    Entry peek() {
        return next().entry;
    }

    Entry poll() {
        Node next = next();
        if (next.family != null) {
            next.family.pollFirst();
        }
        unlink(next);
        return next.entry;
    }

    private Node next() {
        Node oldest = Objects.requireNonNull(Objects.requireNonNull(top).nodes.oldest());
        if (oldest.family == null) {
            return oldest;
        }
        while (oldest.family.first().entry.node == null) {
            oldest.family.pollFirst(); // It was removed after its order had changed, and so was not found in the tree.
        }
        return oldest.family.first();
    }

    /** Returns false if the entry is not here. */
    boolean remove(Entry entry) {
        if (!(entry.node instanceof Node node)) {
            return false;
        }
        if (node.family != null) {
            node.family.remove(node);
        }
        unlink(node);
        return true;
    }

    private void unlink(Node node) {
        node.entry.node = null;
        node.bucket.nodes.remove(node);
        arrivals.remove(node.arrival);
        if (node.bucket.nodes.oldest() == null) {
            buckets.remove(node.bucket.priority);
            top = buckets.isEmpty() ? null : buckets.get(buckets.lastKey());
        }
        SIZE.lazySet(this, size - 1);
    }

    /** When the first to arrive was submitted. There must be one. */
    long oldestQueuedAt() {
        return Objects.requireNonNull(arrivals.oldest()).submittedAt;
    }

    /** A {@link BatchIterator.Source}, by priority and then arrival. */
    void copy(@Nullable Node after, int most, Queue<Node> batch) {
        int highest = after == null ? Integer.MAX_VALUE : after.bucket.priority;
        for (Bucket bucket : buckets.headMap(highest, true).descendingMap().values()) {
            for (Node node = bucket.nodes.oldest(); node != null; node = node.newer) {
                if (after == null || bucket.priority < highest || node.arrival.number > after.arrival.number) {
                    batch.add(node);
                }
                if (batch.size() == most) {
                    return;
                }
            }
        }
    }
}
