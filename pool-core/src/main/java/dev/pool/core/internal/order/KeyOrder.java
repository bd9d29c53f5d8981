package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Slots;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.support.Chain;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs entries with equal keys one at a time, in submission order.
 *
 * <p>To queue an entry takes no lock. It <em>joins</em> the queue of its key later, when it reaches the head or someone
 * needs to know which keys are in use. It is pinned in its slot, so entries join in the order of queueing.
 *
 * <pre>
 *   queued ──at the head, key free──────────────────────────▶ taken ──▶ releases its key
 *      │                                                        ▲
 *      └──at the head, key busy──▶ held ──key released──▶ ready ┘
 * </pre>
 *
 * A held or ready entry is out of the slots, and keeps its room there. Since it left them at the head, it is older than
 * all that are still in them. So workers take ready entries first, oldest first: a busy key takes one worker at most,
 * other entries pass it, and none passes an entry that is free to run.
 *
 * <p>The slots' lock guards everything, and carries each entry's writes to the next of its key. A key's {@code equals}
 * runs under it. Only joining allocates.
 */
final class KeyOrder {
    private final Slots<Runnable> slots;
    private final Waiters consumers;
    private final ReentrantLock lock;
    private final KeyQueues queues = new KeyQueues();

    /** Those that are held or ready, oldest first. */
    private final Chain<KeyNode> held = new Chain<>();

    /** The index of the last entry to be held. Written before its slot is emptied, for iterators that find it so. */
    private volatile long lastHeldIndex = -1;

    /**
     * The oldest ready node, which leads to the others by age. Nothing is held while one is ready, so the list is never
     * longer than the number of keys that were running at once.
     */
    private volatile @Nullable KeyNode ready;

    /** Every entry before this index has joined. */
    private long joinedBefore;

    KeyOrder(Slots<Runnable> slots, Waiters consumers) {
        this.slots = slots;
        this.consumers = consumers;
        this.lock = slots.lock;
    }

    boolean hasReady() {
        return ready != null;
    }

    /** Returns null on reaching the end of the slots, or an entry without a key. */
    @Nullable
    Entry poll(PollContext context) {
        context.acquire(lock);
        try {
            return takeOldestFree(context);
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Entry takeOldestFree(PollContext context) {
        KeyNode oldest = ready;
        if (oldest != null) {
            ready = oldest.nextReady;
            return unhold(oldest);
        }
        for (int passed = 0; ; passed++) {
            context.noteSorting(passed);
            Entry head = Entry.keyed(slots.peek(null));
            if (head == null) {
                return null;
            }
            KeyNode node = head.node instanceof KeyNode joined ? joined : queues.join(head);
            if (node.ahead == null) {
                slots.take(head);
                return head;
            }
            hold(node);
        }
    }

    private void hold(KeyNode node) {
        node.held = true;
        node.index = Slots.indexOf(node.entry);
        held.add(node);
        lastHeldIndex = node.index;
        slots.take(node.entry);
        slots.reserve();
    }

    private Entry unhold(KeyNode node) {
        node.held = false;
        held.remove(node);
        slots.release();
        return node.entry;
    }

    /** Makes the entry the first of its key without queueing it, if no other has that key. */
    boolean tryAcquire(Entry entry) {
        lock.lock();
        try {
            joinAll();
            boolean free = queues.isFree(entry);
            if (free) {
                queues.join(entry);
            }
            return free;
        } finally {
            lock.unlock();
        }
    }

    /** No slot is looked at twice. */
    private void joinAll() {
        Slots<Runnable>.Scan scan = slots.resume(joinedBefore);
        while (scan.hasNext()) {
            Entry entry = Entry.keyed(scan.next());
            if (entry != null && entry.node == null) {
                queues.join(entry);
            }
        }
        joinedBefore = scan.index();
    }

    /** Takes out an entry that is queued, held or ready. One that has been taken keeps its key. */
    boolean remove(Entry entry) {
        lock.lock();
        try {
            if (!(entry.node instanceof KeyNode node)) {
                return slots.remove(entry);
            }
            if (node.held) {
                if (node.ahead == null) {
                    removeReady(node);
                }
                unhold(node);
            } else if (!slots.remove(entry)) {
                return false;
            }
            addReady(leave(entry));
        } finally {
            lock.unlock();
        }
        signalIfReady();
        return true;
    }

    void release(Entry entry) {
        lock.lock();
        try {
            addReady(leave(entry));
        } finally {
            lock.unlock();
        }
        signalIfReady();
    }

    /** Releases the key and polls, in one hold of the lock. */
    @Nullable
    Entry releaseAndPoll(Entry entry, PollContext context) {
        context.acquire(lock);
        try {
            KeyNode freed = leave(entry);
            if (freed != null && ready == null) {
                return unhold(freed);
            }
            addReady(freed);
            return takeOldestFree(context);
        } catch (OutOfMemoryError inJoin) {
            return null; // The key is released, and the head is still queued.
        } finally {
            lock.unlock();
            signalIfReady();
        }
    }

    /** Returns the held node that has become the first of the key, if any. One that is still queued keeps its place. */
    private @Nullable KeyNode leave(Entry entry) {
        KeyNode node = (KeyNode) Objects.requireNonNull(entry.node);
        KeyNode next = node.ahead == null ? node.behind : null;
        queues.leave(node);
        return next != null && next.held ? next : null;
    }

    private void addReady(@Nullable KeyNode node) {
        if (node != null) {
            KeyNode before = readyBefore(node);
            node.nextReady = before == null ? ready : before.nextReady;
            linkReady(before, node);
        }
    }

    private void removeReady(KeyNode node) {
        linkReady(readyBefore(node), node.nextReady);
    }

    private @Nullable KeyNode readyBefore(KeyNode node) {
        KeyNode before = null;
        for (KeyNode other = ready; other != null && other.index < node.index; other = other.nextReady) {
            before = other;
        }
        return before;
    }

    private void linkReady(@Nullable KeyNode before, @Nullable KeyNode next) {
        if (before == null) {
            ready = next;
        } else {
            before.nextReady = next;
        }
    }

    /** Waking a worker is slow, so it waits until the lock is free. */
    private void signalIfReady() {
        if (ready != null) {
            consumers.signal();
        }
    }

    @Nullable
    Entry oldestHeld() {
        lock.lock();
        try {
            KeyNode node = held.oldest();
            return node == null ? null : node.entry;
        } finally {
            lock.unlock();
        }
    }

    /** All waiting entries by age: what the scan returns, and the held ones in the gaps that they left. */
    Iterator<Runnable> withHeld(Slots<Runnable>.Scan queued) {
        return new GapFillingIterator(queued, this::heldBetween);
    }

    private Iterator<Runnable> heldBetween(long from, long to) {
        return from >= to || from > lastHeldIndex
                ? Collections.emptyIterator()
                : new BatchIterator<KeyNode>(
                        (after, most, batch) -> copyHeld(after == null ? from : after.index + 1, to, most, batch),
                        node -> node.entry);
    }

    private void copyHeld(long from, long to, int most, Queue<KeyNode> batch) {
        lock.lock();
        try {
            for (KeyNode node = held.oldest();
                    node != null && node.index < to && batch.size() < most;
                    node = node.newer) {
                if (node.index >= from) {
                    batch.add(node);
                }
            }
        } finally {
            lock.unlock();
        }
    }
}
