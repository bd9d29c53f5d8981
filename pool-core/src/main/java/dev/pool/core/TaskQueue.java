package dev.pool.core;

import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.ForeignBacklog;
import dev.pool.core.internal.order.TaskQueueBacklog;
import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.Queues;
import dev.pool.core.internal.queue.Slots;
import dev.pool.core.internal.queue.Waiters;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded FIFO {@link BlockingQueue} that can be resized, made for handing tasks to a pool's threads.
 *
 * <p>Adding or taking an element costs one compare-and-set, and a producer wakes a consumer only if none is already
 * looking for work. Memory follows the number of elements, not the capacity.
 *
 * <p>Operations on one element are linearizable, and so is {@link #setCapacity}. Bulk operations are not atomic, and
 * iterators are weakly consistent. Waiting consumers are woken roughly newest first, and waiting producers oldest first; a
 * thread that has just arrived may overtake either.
 *
 * @param <E> the type of the elements
 */
public final class TaskQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {
    private final Slots<E> slots;
    private final Waiters consumers;
    private final Waiters producers;

    /**
     * Makes an empty queue.
     *
     * @param capacity the most elements it admits
     * @throws IllegalArgumentException if {@code capacity} is below 1
     */
    public TaskQueue(int capacity) {
        this(capacity, Parker::ofCurrentThread);
    }

    TaskQueue(int capacity, Supplier<Parker> parkers) {
        Slots<E> storage = new Slots<>(checked(capacity), false);
        this.slots = storage;
        this.consumers = Waiters.consumers(() -> storage.peek(null) != null, parkers);
        this.producers = Waiters.producers(storage::hasRoom, parkers);
    }

    private static int checked(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("A TaskQueue cannot have capacity " + capacity + ". Use 1 or more.");
        }
        return capacity;
    }

    /** {@return the most elements that the queue admits} */
    public int getCapacity() {
        return slots.capacity();
    }

    /**
     * Resizes the queue. Shrinking drops nothing, and admits nothing until the queue is under its new capacity.
     *
     * @param capacity the most elements it admits from now on
     * @throws IllegalArgumentException if {@code capacity} is below 1
     */
    public void setCapacity(int capacity) {
        slots.setCapacity(checked(capacity));
        producers.signal();
    }

    @Override
    public boolean offer(E element) {
        if (!slots.offer(Objects.requireNonNull(element), 0)) {
            return false;
        }
        consumers.signal();
        return true;
    }

    @Override
    public boolean offer(E element, long timeout, TimeUnit unit) throws InterruptedException {
        Objects.requireNonNull(element);
        long nanos = unit.toNanos(timeout);
        throwIfInterrupted();
        return offer(element) || producers.await(() -> offer(element) ? element : null, nanos) != null;
    }

    @Override
    public void put(E element) throws InterruptedException {
        offer(element, Waiters.FOREVER, TimeUnit.NANOSECONDS);
    }

    @Override
    public @Nullable E poll() {
        E element = slots.poll(null);
        if (element != null) {
            producers.signal();
        }
        return element;
    }

    @Override
    public @Nullable E poll(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(timeout);
        throwIfInterrupted();
        E element = poll();
        return element != null ? element : consumers.await(this::poll, nanos);
    }

    @Override
    public E take() throws InterruptedException {
        return Objects.requireNonNull(poll(Waiters.FOREVER, TimeUnit.NANOSECONDS));
    }

    private static void throwIfInterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public @Nullable E peek() {
        return slots.peek(null);
    }

    @Override
    public boolean isEmpty() {
        return peek() == null;
    }

    /** {@return the number of elements; it can be a little low while consumers take them without pause} */
    @Override
    public int size() {
        return slots.size();
    }

    @Override
    public int remainingCapacity() {
        return slots.remainingCapacity();
    }

    @Override
    public boolean remove(@Nullable Object element) {
        for (Slots<E>.Scan scan = slots.iterator(); element != null && scan.hasNext(); ) {
            if (element.equals(scan.next()) && scan.tryRemove()) {
                producers.signal();
                return true;
            }
        }
        return false;
    }

    @Override
    public int drainTo(Collection<? super E> sink) {
        return drainTo(sink, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super E> sink, int most) {
        return Queues.drain(this, sink, most);
    }

    @Override
    public Iterator<E> iterator() {
        Slots<E>.Scan scan = slots.iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return scan.hasNext();
            }

            @Override
            public E next() {
                return scan.next();
            }

            @Override
            public void remove() {
                scan.tryRemove();
                producers.signal();
            }
        };
    }

    @Override
    public Spliterator<E> spliterator() {
        return Queues.spliterator(this);
    }

    /** How a pool from a constructor uses its queue. Its workers reach into one of ours. */
    static Backlog backlogOf(BlockingQueue<Runnable> queue) {
        return queue instanceof TaskQueue<Runnable> ours
                ? new TaskQueueBacklog(ours, ours.slots, ours.consumers, ours.producers)
                : new ForeignBacklog(Objects.requireNonNull(queue, "workQueue"), true);
    }
}
