package dev.pool.core;

import dev.pool.core.internal.support.Handles;
import dev.pool.core.internal.support.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded priority queue of {@link Task}s.
 *
 * <pre>
 *   submitters ──no lock──▶ inbox ──sort──▶ {@link Levels} ──▶ workers
 * </pre>
 *
 * A worker sorts the inbox only if a task there may have to go before the levels' next. The inbox's <em>claim</em> says
 * so. A submitter adds its task and then raises the claim; a worker withdraws the claim and then sorts. So once an offer
 * has returned, its task is sorted or claimed for.
 *
 * <p>Sorted tasks keep their room in the inbox, whose lock guards the levels. A task's {@code compareTo} runs under it.
 */
final class PriorityBacklog implements Backlog {
    /** An unsorted task may have to go before any task whose priority is below the claim. */
    private static final class Claim extends Padded {
        private static final long NONE = Long.MIN_VALUE;
        private static final VarHandle BELOW = Handles.field(MethodHandles.lookup(), "below", long.class);

        private volatile long below = NONE;

        /** Keeps the next object off this cache line. */
        @SuppressWarnings("unused")
        private long end0, end1, end2, end3, end4, end5, end6;

        void raiseTo(long priority) {
            for (long seen = below; seen < priority && !BELOW.compareAndSet(this, seen, priority); ) {
                seen = below;
            }
        }
    }

    private static final long LINGER_NANOS_PER_TASK = 100;
    private static final long MOST_LINGER_NANOS = 10_000;

    private final Slots<Task> inbox;
    private final Levels levels = new Levels();
    private final Claim claim = new Claim();
    private final Waiters consumers = Waiters.consumers(() -> !isEmpty(), Parker::ofCurrentThread);

    PriorityBacklog(int capacity) {
        this.inbox = new Slots<>(capacity, false);
    }

    @Override
    public boolean takesBareEntries() {
        return false;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        Task task = (Task) entry;
        // If finding the family throws, it must be here and not in a sort.
        boolean comparable = Comparables.family(task.work) != null;
        if (!inbox.offer(task, 0)) {
            return false;
        }
        // A Comparable task may also overtake those of its own priority.
        claim.raiseTo(task.options.priority + (comparable ? 1L : 0L));
        consumers.signal();
        return true;
    }

    @Override
    public @Nullable Runnable poll(Receipt receipt) {
        inbox.lockFor(receipt);
        try {
            if (levels.size() == 0 || claim.below > levels.topPriority()) {
                letSubmittersGetAhead(receipt);
                receipt.streak = sort();
                receipt.noteSorting(receipt.streak);
            }
            if (levels.size() == 0) {
                return null;
            }
            inbox.release();
            return levels.poll();
        } finally {
            inbox.lock.unlock();
        }
    }

    /**
     * A worker that sorts right behind a busy submitter takes away the cache lines that it is writing, and both crawl.
     * So it sorts seldom and in bulk. It waits with the lock held, or another worker would sort in its place.
     */
    private void letSubmittersGetAhead(Receipt receipt) {
        if (receipt.streak > 1 && claim.below != Claim.NONE) {
            Spin.linger(Math.min(receipt.streak * LINGER_NANOS_PER_TASK, MOST_LINGER_NANOS));
            receipt.paused = true;
        }
    }

    /** Moves what is in the inbox now, and does not chase the submitters for more. Returns how many that was. */
    private int sort() {
        claim.below = Claim.NONE;
        int unsorted = inbox.size() - levels.size();
        for (int i = 0; i < unsorted; i++) {
            Task task = Objects.requireNonNull(inbox.peek(null));
            levels.add(task);
            inbox.take(task);
            inbox.reserve();
        }
        return unsorted;
    }

    private <T extends @Nullable Object> T whenSorted(Supplier<T> query) {
        inbox.lock.lock();
        try {
            sort();
            return query.get();
        } finally {
            inbox.lock.unlock();
        }
    }

    @Override
    public @Nullable Runnable await(Receipt receipt, long nanos) throws InterruptedException {
        Runnable entry = poll(receipt);
        return entry != null ? entry : consumers.await(() -> poll(receipt), nanos);
    }

    @Override
    public boolean remove(Runnable entry) {
        Task task = (Task) entry;
        inbox.lock.lock();
        try {
            if (!levels.remove(task)) {
                return inbox.remove(task);
            }
            inbox.release();
            return true;
        } finally {
            inbox.lock.unlock();
        }
    }

    /** A task is in the levels before it leaves the inbox, so reading in this order misses none. */
    @Override
    public boolean isEmpty() {
        return inbox.peek(null) == null && levels.size() == 0;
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

    @Override
    public long oldestQueuedAt() {
        return whenSorted(levels::oldestQueuedAt);
    }

    @Override
    public @Nullable Runnable peek() {
        return whenSorted(() -> levels.size() == 0 ? null : levels.peek());
    }

    @Override
    public Walk walk() {
        return new Walk(new Batches<Levels.Node>(this::copy, node -> node.task), this::remove);
    }

    private void copy(Levels.@Nullable Node after, int most, Queue<Levels.Node> batch) {
        whenSorted(() -> {
            levels.copy(after, most, batch);
            return batch;
        });
    }
}
