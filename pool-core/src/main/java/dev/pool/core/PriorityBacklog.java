package dev.pool.core;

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
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A bounded priority queue of {@link Task}s.
 *
 * <p>Each priority in use has a level that lists its tasks in arrival order. The highest level's oldest task goes next,
 * unless it is {@code Comparable}: then the least of those that it can be compared with goes in its place. So tasks of
 * unrelated types are never compared, and plain ones cost constant time. A {@code Comparable} task that is
 * overtaken again and again holds back the plain ones that came after it.
 *
 * <p>One lock guards the levels; a task's {@code compareTo} runs under it. Consumers sleep in {@link Waiters}.
 */
final class PriorityBacklog implements Backlog {
    private static final class Level {
        final int priority;
        final Chain<Node> arrivals = new Chain<>();
        final Map<Class<?>, TreeSet<Node>> families = new HashMap<>();

        Level(int priority) {
            this.priority = priority;
        }
    }

    private static final class Node extends Chain.Link<Node> {
        final Task task;
        final Level level;
        final long arrival;
        final @Nullable Class<?> family;

        Node(Task task, Level level, long arrival, @Nullable Class<?> family) {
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

    private final ReentrantLock lock = new ReentrantLock();
    private final TreeMap<Integer, Level> levels = new TreeMap<>();
    private final Waiters consumers = Waiters.consumers(() -> !isEmpty(), Parker::ofCurrentThread);
    private long arrivals;

    /** The highest level, or null if there is none. */
    private @Nullable Level top;

    /** Written under the lock, as is {@link #capacity}. The unlock that follows orders it before any signal. */
    private volatile int size;

    private volatile int capacity;

    PriorityBacklog(int capacity) {
        this.capacity = capacity;
    }

    @Override
    public boolean takesBareEntries() {
        return false;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        Task task = (Task) entry;
        Class<?> family = Comparables.family(task.work);
        lock.lock();
        try {
            if (size >= capacity) {
                return false;
            }
            Level level = levels.computeIfAbsent(task.options.priority, Level::new);
            if (top == null || level.priority > top.priority) {
                top = level;
            }
            Node node = new Node(task, level, arrivals++, family);
            if (family != null) {
                level.families
                        .computeIfAbsent(family, type -> new TreeSet<>(NATURAL_THEN_ARRIVAL))
                        .add(node);
            }
            level.arrivals.add(node);
            task.node = node;
            SIZE.setRelease(this, size + 1);
        } finally {
            lock.unlock();
        }
        consumers.signal();
        return true;
    }

    @Override
    public @Nullable Runnable poll(Receipt receipt) {
        if (isEmpty()) {
            return null;
        }
        if (!lock.tryLock()) {
            receipt.paused = true;
            lock.lock();
        }
        try {
            if (isEmpty()) {
                return null;
            }
            Node next = next();
            if (next.family != null) {
                family(next).pollFirst();
            }
            unlink(next);
            return next.task;
        } finally {
            lock.unlock();
        }
    }

    /** The task that goes next, which is the first of its family if it has one. The queue must not be empty. */
    private Node next() {
        Node oldest =
                Objects.requireNonNull(Objects.requireNonNull(top).arrivals.oldest());
        if (oldest.family == null) {
            return oldest;
        }
        NavigableSet<Node> family = family(oldest);
        while (family.first().task.node == null) {
            family.pollFirst(); // It was removed after its order had changed, and so was not found in the tree.
        }
        return family.first();
    }

    private static NavigableSet<Node> family(Node node) {
        return Objects.requireNonNull(node.level.families.get(node.family));
    }

    @Override
    public @Nullable Runnable await(Receipt receipt, long nanos) throws InterruptedException {
        Runnable entry = poll(receipt);
        return entry != null ? entry : consumers.await(() -> poll(receipt), nanos);
    }

    @Override
    public boolean remove(Runnable entry) {
        lock.lock();
        try {
            if (!(((Task) entry).node instanceof Node node)) {
                return false;
            }
            if (node.family != null) {
                family(node).remove(node);
            }
            unlink(node);
            return true;
        } finally {
            lock.unlock();
        }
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

    @Override
    public boolean isEmpty() {
        return size == 0;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int remainingCapacity() {
        return Math.max(0, capacity - size);
    }

    @Override
    public void resize(int newCapacity) {
        lock.lock();
        try {
            capacity = newCapacity;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public long oldestQueuedAt() {
        lock.lock();
        try {
            return levels.values().stream()
                    .map(level -> Objects.requireNonNull(level.arrivals.oldest()))
                    .min(Comparator.comparingLong(node -> node.arrival))
                    .map(node -> node.task.submittedAt)
                    .orElse(0L);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public @Nullable Runnable peek() {
        lock.lock();
        try {
            return isEmpty() ? null : next().task;
        } finally {
            lock.unlock();
        }
    }

    /** By priority and then arrival. */
    @Override
    public Walk walk() {
        return new Walk(new Batches<Node>(this::copy, node -> node.task), this::remove);
    }

    private void copy(@Nullable Node after, int most, Queue<Node> batch) {
        lock.lock();
        try {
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
        } finally {
            lock.unlock();
        }
    }
}
