package dev.pool.core.internal.queue;

import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.internal.support.Padded;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The storage of every queue of ours: a bounded FIFO that never waits for an element or for room.
 *
 * <p>It is an endless array, allocated a {@link Chunk} at a time. No slot is reused, and each moves one way:
 *
 * <pre>
 *   null ──offer──▶ element ──poll──▶ TAKEN
 *     │                │                ▲
 *     └──skip──▶ HOLE ◀┘ remove         │
 *                  └──────advanceHead───┘
 *
 *   TAKEN TAKEN │ e HOLE e e │ null null
 *              head         tail
 * </pre>
 *
 * An offer is one CAS on the first null slot, and a poll one CAS on the first slot that is not TAKEN. Those CASes are
 * the linearization points; the cursors only say where to start looking.
 *
 * <p><b>The bound.</b> size = tail − head − holes + reserved, so there is room at index i if i &lt; head + holes −
 * reserved + capacity. That sum falls only when the capacity does, so producers test a cached {@link #limit} and work
 * it out afresh only on reaching it.
 *
 * <p><b>The lock</b> guards making and passing holes, leaving a chunk, and the limit, all of which are rare. A backlog
 * that puts elements in an order of its own moves them out under this lock, and {@linkplain #reserve reserves} their
 * room. So its producers share one bound with it, and still take no lock.
 */
public final class Slots<E> implements Iterable<E> {
    /** Guarded by the lock, and kept away from what producers read. */
    private static final class Counts extends Padded {
        /** Holes at or after the head, those of unlinked chunks included. */
        long holes;

        /** Room held for elements that wait elsewhere. */
        int reserved;
    }

    private static final Object TAKEN = new Object();
    private static final Object HOLE = new Object();
    private static final int SIZE_ATTEMPTS = 8;

    private final Cursor head;
    private final Cursor tail;
    public final ReentrantLock lock = new OomSafeLock();

    /** Any index below this may be filled. Written under the lock, as is {@link #capacity}. */
    private volatile long limit;

    private volatile int capacity;

    private final Counts counts = new Counts();

    public Slots(int capacity, boolean timed) {
        Chunk first = new Chunk(0, timed);
        this.head = Cursor.at(first);
        this.tail = Cursor.at(first);
        this.capacity = capacity;
        this.limit = capacity;
    }

    public boolean offer(E element, long now) {
        return append(element, now, true) != null;
    }

    /** Adds an entry even if there is no room. Offers then fail until the size is below the capacity again. */
    public void force(E entry) {
        append(entry, 0, false);
    }

    /** Fills the first null slot and returns its chunk, or returns null if {@code bounded} and there is no room. */
    private @Nullable Chunk append(Object value, long now, boolean bounded) {
        Chunk chunk = tail.chunk;
        long index = Math.max(tail.hint, chunk.base);
        while (true) {
            if (bounded && index >= limit && index >= refreshLimit()) {
                return null;
            }
            if (index - chunk.base >= Chunk.SIZE) {
                chunk = advanceTail(chunk);
                index = Math.max(index, chunk.base);
                continue;
            }
            int slot = (int) (index - chunk.base);
            if (value instanceof RemovableEntry entry) {
                entry.chunk = chunk;
                entry.slot = slot;
            }
            if (chunk.replace(slot, null, value)) {
                if (now != 0) {
                    chunk.setTime(slot, now);
                }
                tail.hintAt(index + 1);
                return chunk;
            }
            Spin.backOff();
            index = findTail();
        }
    }

    private Chunk advanceTail(Chunk full) {
        Chunk next = full.nextOrAppend();
        Chunk successor = next == full ? head.chunk : next;
        tail.advance(full, successor);
        return successor;
    }

    /** The index of the first null slot, as it was at some moment of the call. */
    private long findTail() {
        Chunk chunk = tail.chunk;
        long index = tail.hint;
        while (true) {
            for (index = Math.max(index, chunk.base); index - chunk.base < Chunk.SIZE; index++) {
                if (chunk.get((int) (index - chunk.base)) == null) {
                    return index;
                }
            }
            Chunk next = successor(chunk);
            if (next == null) {
                return index;
            }
            chunk = next;
        }
    }

    private @Nullable Chunk successor(Chunk chunk) {
        Chunk next = chunk.next;
        return next == chunk ? head.chunk : next;
    }

    /** Takes the first element, unless it is {@linkplain RemovableEntry#pinned pinned}, and returns it either way. */
    public @Nullable E poll(@Nullable PollContext context) {
        return first(context, true);
    }

    public @Nullable E peek(@Nullable PollContext context) {
        return first(context, false);
    }

    @SuppressWarnings("unchecked")
    private @Nullable E first(@Nullable PollContext context, boolean take) {
        Chunk chunk = head.chunk;
        long index = Math.max(head.hint, chunk.base);
        while (true) {
            int slot = (int) Math.min(index - chunk.base, Chunk.SIZE);
            Object value = slot < Chunk.SIZE ? chunk.get(slot) : chunk.next == null ? null : HOLE;
            if (value == null) {
                return null;
            } else if (value == TAKEN) {
                index++;
                continue;
            } else if (value == HOLE) {
                passHoles();
            } else if (value instanceof RemovableEntry entry && entry.pinned) {
                return (E) value;
            } else if (!take || chunk.replace(slot, value, TAKEN)) {
                if (take) {
                    head.hintAt(index + 1);
                }
                if (context != null && !(value instanceof RemovableEntry)) {
                    context.queuedAt = chunk.time(slot);
                }
                return (E) value;
            } else {
                // Two consumers in step pass one cache line back and forth; one alone is several times faster.
                Spin.yieldProcessor();
            }
            if (context != null) {
                context.paused = true;
            }
            chunk = head.chunk;
            index = Math.max(head.hint, chunk.base);
        }
    }

    /** Takes the first element, which no poll may compete for. Needs the lock. */
    public void take(RemovableEntry first) {
        Objects.requireNonNull(first.chunk).set(first.slot, TAKEN);
        head.hintAt(indexOf(first) + 1);
        first.forgetSlot();
    }

    /** The entry must be in the queue. */
    public static long indexOf(RemovableEntry entry) {
        return Objects.requireNonNull(entry.chunk).base + entry.slot;
    }

    private void passHoles() {
        lock.lock();
        try {
            advanceHead();
        } finally {
            lock.unlock();
        }
    }

    /** Moves the head past all that is gone, across chunks too, and returns its index. Needs the lock. */
    private long advanceHead() {
        Chunk chunk = head.chunk;
        long index = Math.max(head.hint, chunk.base);
        while (true) {
            if (index - chunk.base < Chunk.SIZE) {
                int slot = (int) (index - chunk.base);
                Object value = chunk.get(slot);
                if (value == HOLE) {
                    chunk.replace(slot, HOLE, TAKEN);
                    counts.holes--;
                } else if (value != TAKEN) {
                    break;
                }
                index++;
            } else {
                Chunk next = chunk.next;
                if (next == null) {
                    break;
                }
                counts.holes -= next.base - index;
                next.previous = null;
                head.chunk = next;
                chunk.next = chunk;
                chunk = next;
                index = next.base;
            }
        }
        if (index > head.hint) {
            head.hintAt(index);
        }
        return index;
    }

    private long refreshLimit() {
        lock.lock();
        try {
            long fresh = advanceHead() + counts.holes - counts.reserved + capacity;
            limit = fresh;
            return fresh;
        } finally {
            lock.unlock();
        }
    }

    /** Exact unless the head keeps moving throughout; then it errs low, by what was added during the last attempt. */
    public int size() {
        lock.lock();
        try {
            long first = advanceHead();
            for (int attempt = 1; ; attempt++) {
                long end = findTail();
                long before = first;
                first = advanceHead();
                if (first == before || attempt == SIZE_ATTEMPTS) {
                    return (int) Math.max(0, end - first - counts.holes) + counts.reserved;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    public int remainingCapacity() {
        lock.lock();
        try {
            return Math.max(0, capacity - size());
        } finally {
            lock.unlock();
        }
    }

    public boolean hasRoom() {
        long index = findTail();
        return index < limit || index < refreshLimit();
    }

    public int capacity() {
        return capacity;
    }

    /**
     * A producer may have passed the old limit and not yet made its CAS. A hole in the tail slot makes that CAS fail, and
     * the zero limit then sends it to the lock, so no offer succeeds on the old capacity after this returns.
     */
    public void setCapacity(int newCapacity) {
        lock.lock();
        try {
            if (newCapacity < capacity) {
                limit = 0;
                countHole(Objects.requireNonNull(append(HOLE, 0, false)));
            }
            capacity = newCapacity;
        } finally {
            lock.unlock();
        }
    }

    /** Keeps the room of an element that the caller has taken out, in the same hold of the lock. */
    public void reserve() {
        counts.reserved++;
    }

    /** Ends a reservation and frees its room. Needs the lock. */
    public void release() {
        counts.reserved--;
    }

    /** Removes an entry in constant time. Returns false if it is not in the queue. */
    public boolean remove(RemovableEntry entry) {
        Chunk chunk = entry.chunk;
        boolean removed = chunk != null && removeAt(chunk, entry.slot, entry);
        if (removed) {
            entry.forgetSlot();
        }
        return removed;
    }

    private boolean removeAt(Chunk chunk, int slot, Object element) {
        lock.lock();
        try {
            boolean removed = chunk.replace(slot, element, HOLE);
            if (removed) {
                countHole(chunk);
            }
            return removed;
        } finally {
            lock.unlock();
        }
    }

    /** Unlinks a chunk of nothing but holes, so that memory comes back even if no consumer ever passes. */
    private void countHole(Chunk chunk) {
        counts.holes++;
        Chunk previous = chunk.previous;
        if (++chunk.holes == Chunk.SIZE && previous != null) {
            unlink(chunk, previous);
        }
    }

    private static void unlink(Chunk chunk, Chunk previous) {
        Chunk next;
        try {
            next = chunk.nextOrAppend();
        } catch (OutOfMemoryError noSuccessor) {
            return; // The removal stands, and the chunk stays until the head passes it.
        }
        previous.next = next;
        next.previous = previous;
        chunk.previous = null;
    }

    @Override
    public Scan iterator() {
        return new Scan(head.chunk, 0);
    }

    /** Goes on from the {@link Scan#index} at which an earlier scan ended. */
    public Scan resume(long index) {
        Chunk last = tail.chunk;
        return new Scan(last.base <= index ? last : head.chunk, index);
    }

    /** A weakly consistent iterator: it sees, in order and once, each element that stays in the queue throughout. */
    public final class Scan implements Iterator<E> {
        private Chunk chunk;
        private long index;
        private @Nullable Object upcoming;

        private @Nullable Chunk lastChunk;
        private int lastSlot;
        private @Nullable Object last;

        private Scan(Chunk chunk, long index) {
            this.chunk = chunk;
            this.index = index;
            advance();
        }

        private void advance() {
            for (Chunk next = chunk; next != null; next = successor(chunk)) {
                chunk = next;
                for (index = Math.max(index, chunk.base); index - chunk.base < Chunk.SIZE; index++) {
                    upcoming = chunk.get((int) (index - chunk.base));
                    if (upcoming != TAKEN && upcoming != HOLE) {
                        return;
                    }
                }
            }
            upcoming = null;
        }

        /** All before this index have been returned or are gone. */
        public long index() {
            return index;
        }

        @Override
        public boolean hasNext() {
            return upcoming != null;
        }

        @Override
        @SuppressWarnings("unchecked")
        public E next() {
            Object value = upcoming;
            if (value == null) {
                throw new NoSuchElementException();
            }
            last = value;
            lastChunk = chunk;
            lastSlot = (int) (index++ - chunk.base);
            advance();
            return (E) value;
        }

        /** Removes the element last returned. Returns false if another thread took it first. */
        public boolean tryRemove() {
            Object value = last;
            if (value == null) {
                throw new IllegalStateException();
            }
            last = null;
            return removeAt(Objects.requireNonNull(lastChunk), lastSlot, value);
        }
    }
}
