package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Slots;
import dev.pool.core.internal.queue.Spin;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.support.Padded;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded priority queue.
 *
 * <pre>
 *   submitters ──no lock──▶ inbox ──sort──▶ {@link PriorityBuckets} ──▶ workers
 * </pre>
 *
 * A worker sorts the inbox only if an entry there may have to go before the buckets' next, which the inbox's
 * <em>ceiling</em> tells. A submitter adds its entry and then raises the ceiling; a worker resets the ceiling and then
 * sorts. So once an offer has returned, its entry is sorted or the ceiling covers it.
 *
 * <p>Sorted entries keep their room in the inbox, whose lock guards the buckets. A task's {@code compareTo} runs under it.
 */
public final class PriorityBacklog implements Backlog {
    /** An unsorted entry may have to go before any entry whose priority is below the ceiling. */
    private static final class Ceiling extends Padded {
        private static final long NONE = Long.MIN_VALUE;
        private static final AtomicLongFieldUpdater<Ceiling> VALUE =
                AtomicLongFieldUpdater.newUpdater(Ceiling.class, "value");

        volatile long value = NONE;

        /** Keeps the next object off this cache line. */
        @SuppressWarnings("unused")
        private long end0, end1, end2, end3, end4, end5, end6;

        void raiseTo(long priority) {
            for (long seen = value; seen < priority && !VALUE.compareAndSet(this, seen, priority); ) {
                seen = value;
            }
        }
    }

    private static final long LINGER_NANOS_PER_ENTRY = 100;

    private final Slots<Entry> inbox;
    private final PriorityBuckets buckets = new PriorityBuckets();
    private final Ceiling ceiling = new Ceiling();
    private final Waiters consumers = Waiters.consumers(() -> !isEmpty(), Parker::ofCurrentThread);

    public PriorityBacklog(int capacity) {
        this.inbox = new Slots<>(capacity, false);
    }

    @Override
    public boolean takesBareEntries() {
        return false;
    }

    @Override
    public boolean offer(Runnable queued, long now) {
        Entry entry = (Entry) queued;
        if (!inbox.offer(entry, 0)) {
            return false;
        }
        // A Comparable task may also overtake those of its own priority.
        ceiling.raiseTo(entry.priority() + (entry.work() instanceof Comparable ? 1L : 0L));
        consumers.signal();
        return true;
    }

    @Override
    public @Nullable Runnable poll(PollContext context) {
        context.acquire(inbox.lock);
        try {
            if (buckets.size() == 0 || ceiling.value > buckets.topPriority()) {
                letSubmittersGetAhead(context);
                context.streak = sort();
                context.noteSorting(context.streak);
            }
            if (buckets.size() == 0) {
                return null;
            }
            Entry next = buckets.poll();
            inbox.release();
            return next;
        } finally {
            inbox.lock.unlock();
        }
    }

    /** So that it sorts seldom and in bulk. It waits with the lock held, or another worker would sort in its place. */
    private void letSubmittersGetAhead(PollContext context) {
        if (context.streak > 1 && ceiling.value != Ceiling.NONE) {
            Spin.linger(context.lingerNanos(LINGER_NANOS_PER_ENTRY));
            context.paused = true;
        }
    }

    /** Moves what is in the inbox now, and does not chase the submitters for more. Returns how many that was. */
    private int sort() {
        ceiling.value = Ceiling.NONE;
        int unsorted = inbox.size() - buckets.size();
        try {
            for (int i = 0; i < unsorted; i++) {
                Entry entry = Objects.requireNonNull(inbox.peek(null));
                buckets.add(entry);
                inbox.take(entry);
                inbox.reserve();
            }
        } catch (OutOfMemoryError e) {
            ceiling.value = Long.MAX_VALUE;
            if (buckets.size() == 0) {
                throw e; // Otherwise the workers go on with what is sorted, which frees memory for the rest.
            }
        }
        return unsorted;
    }

    private <T extends @Nullable Object> T locked(Supplier<T> query) {
        inbox.lock.lock();
        try {
            return query.get();
        } finally {
            inbox.lock.unlock();
        }
    }

    @Override
    public @Nullable Runnable await(PollContext context, long nanos) throws InterruptedException {
        Runnable entry = poll(context);
        return entry != null ? entry : consumers.await(() -> poll(context), nanos);
    }

    @Override
    public boolean remove(Runnable queued) {
        Entry entry = (Entry) queued;
        inbox.lock.lock();
        try {
            if (!buckets.remove(entry)) {
                return inbox.remove(entry);
            }
            inbox.release();
            return true;
        } finally {
            inbox.lock.unlock();
        }
    }

    /** An entry is in the buckets before it leaves the inbox, so reading in this order misses none. */
    @Override
    public boolean isEmpty() {
        return inbox.peek(null) == null && buckets.size() == 0;
    }

    @Override
    public int size() {
        return inbox.size();
    }

    @Override
    public int remainingCapacity() {
        return inbox.remainingCapacity();
    }

    @Override
    public boolean hasRoom() {
        return inbox.hasRoom();
    }

    @Override
    public void resize(int capacity) {
        inbox.setCapacity(capacity);
    }

    /** Sorted entries are older than unsorted ones, so this need not sort. */
    @Override
    public long oldestQueuedAt() {
        return locked(() -> {
            Entry unsorted = inbox.peek(null);
            return buckets.size() > 0 ? buckets.oldestQueuedAt() : unsorted == null ? 0 : unsorted.submittedAt;
        });
    }

    @Override
    public @Nullable Runnable peek() {
        return locked(() -> {
            sort();
            return buckets.size() == 0 ? null : buckets.peek();
        });
    }

    @Override
    public BacklogIterator iterator() {
        return new BacklogIterator(
                new BatchIterator<PriorityBuckets.Node>(this::copy, node -> node.entry), this::remove);
    }

    private void copy(PriorityBuckets.@Nullable Node after, int most, Queue<PriorityBuckets.Node> batch) {
        locked(() -> {
            sort();
            buckets.copy(after, most, batch);
            return batch;
        });
    }
}
