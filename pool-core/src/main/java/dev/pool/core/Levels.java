package dev.pool.core;

import dev.pool.core.internal.support.Chain;
import dev.pool.core.internal.support.Handles;
import dev.pool.core.internal.support.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tasks in order of priority. The owner's lock guards all but {@link #size}.
 *
 * <p>Each priority in use has a level that lists its tasks in arrival order. The highest level's oldest task goes next,
 * unless it is {@code Comparable}: then the least of those that it can be compared with goes in its place. So tasks of
 * unrelated types are never compared, and plain ones cost constant time. A {@code Comparable} task that is overtaken
 * again and again holds back the plain ones that came after it.
 */
final class Levels extends Padded {
    private static final class Level {
        final int priority;
        final Chain<Node> arrivals = new Chain<>();
        final Map<Class<?>, TreeSet<Node>> families = new HashMap<>();

        Level(int priority) {
            this.priority = priority;
        }

        Node oldest() {
            return Objects.requireNonNull(arrivals.oldest());
        }
    }

    static final class Node extends Chain.Link<Node> {
        final Task task;
        private final Level level;
        private final long arrival;
        private final @Nullable NavigableSet<Node> family;

        private Node(Task task, Level level, long arrival, @Nullable NavigableSet<Node> family) {
            this.task = task;
            this.level = level;
            this.arrival = arrival;
            this.family = family;
        }
    }

    private static final Comparator<Node> NATURAL_THEN_ARRIVAL = (left, right) -> {
        int natural = left == right ? 0 : Comparables.compare(left.task.work, right.task.work);
        return natural != 0 ? natural : Long.compare(left.arrival, right.arrival);
    };

    private static final VarHandle SIZE = Handles.field(MethodHandles.lookup(), "size", int.class);

    private final TreeMap<Integer, Level> levels = new TreeMap<>();
    private long arrivals;

    /** The highest level, or null if there is none. */
    private @Nullable Level top;

    /** Release stores are enough: a reader without the lock needs only their order with those of the inbox. */
    private volatile int size;

    int size() {
        return size;
    }

    void add(Task task) {
        Level level = levels.computeIfAbsent(task.options.priority, Level::new);
        if (top == null || level.priority > top.priority) {
            top = level;
        }
        Class<?> type = Comparables.family(task.work);
        NavigableSet<Node> family =
                type == null ? null : level.families.computeIfAbsent(type, any -> new TreeSet<>(NATURAL_THEN_ARRIVAL));
        Node node = new Node(task, level, arrivals++, family);
        if (family != null) {
            family.add(node);
        }
        level.arrivals.add(node);
        task.node = node;
        SIZE.setRelease(this, size + 1);
    }

    /** The priority of the task that goes next. There must be one, as for {@link #peek} and {@link #poll}. */
    int topPriority() {
        return Objects.requireNonNull(top).priority;
    }

    Task peek() {
        return next().task;
    }

    Task poll() {
        Node next = next();
        if (next.family != null) {
            next.family.pollFirst();
        }
        unlink(next);
        return next.task;
    }

    private Node next() {
        Node oldest = Objects.requireNonNull(top).oldest();
        if (oldest.family == null) {
            return oldest;
        }
        while (oldest.family.first().task.node == null) {
            oldest.family.pollFirst(); // It was removed after its order had changed, and so was not found in the tree.
        }
        return oldest.family.first();
    }

    /** Returns false if the task is not here. */
    boolean remove(Task task) {
        if (!(task.node instanceof Node node)) {
            return false;
        }
        if (node.family != null) {
            node.family.remove(node);
        }
        unlink(node);
        return true;
    }

    private void unlink(Node node) {
        node.task.node = null;
        node.level.arrivals.remove(node);
        if (node.level.arrivals.oldest() == null) {
            levels.remove(node.level.priority);
            top = levels.isEmpty() ? null : levels.lastEntry().getValue();
        }
        SIZE.setRelease(this, size - 1);
    }

    /** When the first to arrive was submitted, or 0 if there is none. */
    long oldestQueuedAt() {
        return levels.values().stream()
                .map(Level::oldest)
                .min(Comparator.comparingLong(node -> node.arrival))
                .map(node -> node.task.submittedAt)
                .orElse(0L);
    }

    /** A {@link Batches.Source}, by priority and then arrival. */
    void copy(@Nullable Node after, int most, Queue<Node> batch) {
        int highest = after == null ? Integer.MAX_VALUE : after.level.priority;
        for (Level level : levels.headMap(highest, true).descendingMap().values()) {
            for (Node node = level.arrivals.oldest(); node != null; node = node.newer) {
                if (after == null || level.priority < highest || node.arrival > after.arrival) {
                    batch.add(node);
                }
                if (batch.size() == most) {
                    return;
                }
            }
        }
    }
}
