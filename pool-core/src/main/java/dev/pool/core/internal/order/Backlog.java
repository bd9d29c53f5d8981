package dev.pool.core.internal.order;

import dev.pool.core.internal.queue.PollContext;
import org.jspecify.annotations.Nullable;

/**
 * A queue as the engine sees it. It holds {@link Entry entries}, or the user's own {@code Runnable} where the pool has
 * nothing to keep beside it.
 *
 * <p>In our own backlogs, a call that runs out of memory has neither added nor taken anything.
 */
public interface Backlog {
    /** Whether it may hold a bare {@code Runnable}. If not, it takes only an {@link Entry}. */
    boolean takesBareEntries();

    boolean offer(Runnable entry, long now);

    /** Adds an entry whatever the capacity, and wakes nobody. Only a scheduler's backlog need support it. */
    default void append(Entry entry) {
        throw new UnsupportedOperationException();
    }

    /** Follows {@link #append}. */
    default void signal() {}

    /** Takes the next entry if that needs no waiting. It may return null even so, and {@link #await} then has it. */
    @Nullable
    Runnable poll(PollContext context);

    /** Takes the next entry for someone other than a worker. */
    default @Nullable Runnable poll() {
        return poll(new PollContext());
    }

    /** Takes the next entry, waiting up to {@code nanos} or {@link Waiters#FOREVER}. */
    @Nullable
    Runnable await(PollContext context, long nanos) throws InterruptedException;

    /** Returns false if the entry is not here, in which case whoever took it answers for it. */
    boolean remove(Runnable entry);

    /** Whether a worker would find nothing to look at. Entries may still be held behind their key. */
    boolean isEmpty();

    /** All waiting entries. */
    int size();

    int remainingCapacity();

    default boolean hasRoom() {
        return remainingCapacity() > 0;
    }

    /** The settings allow this only on a backlog that supports it. */
    void resize(int capacity);

    /** When the longest-waiting entry was queued, or 0 if there is none or that is not known. */
    long oldestQueuedAt();

    BacklogIterator iterator();

    default @Nullable Runnable peek() {
        BacklogIterator entries = iterator();
        return entries.hasNext() ? entries.next() : null;
    }

    /** Gives its key to an entry that will skip the queue, unless an older entry has or awaits that key. */
    default boolean tryAcquireKey(Entry entry) {
        return true;
    }

    /** Frees the key of an entry that was polled, or that acquired it. Never throws. */
    default void releaseKey(Entry entry) {}

    /** The same for a worker that goes on. It may return that worker's next entry, which saves it a poll. */
    default @Nullable Runnable releaseKeyAndPoll(Entry entry, PollContext context) {
        return null;
    }
}
