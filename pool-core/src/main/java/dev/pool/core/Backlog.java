package dev.pool.core;

import org.jspecify.annotations.Nullable;

/**
 * A queue as the engine sees it. Each <em>entry</em> is a {@link Task}, or the user's own {@code Runnable} where the
 * pool has nothing to keep beside it.
 */
interface Backlog {
    /** Whether a bare {@code Runnable} may be an entry. If not, every entry is a {@link Task}. */
    boolean takesBareEntries();

    boolean offer(Runnable entry, long now);

    /** Takes the next entry if that needs no waiting. It may return null even so, and {@link #await} then has it. */
    @Nullable
    Runnable poll(Receipt receipt);

    /** Takes the next entry, waiting up to {@code nanos} or {@link Waiters#FOREVER}. */
    @Nullable
    Runnable await(Receipt receipt, long nanos) throws InterruptedException;

    /** Takes the next entry for someone other than a worker. */
    default @Nullable Runnable poll() {
        return poll(new Receipt());
    }

    /** Returns false if the entry is not here, in which case whoever took it answers for it. */
    boolean remove(Runnable entry);

    /** Whether a worker would find nothing to look at. Tasks may still be held behind their key. */
    boolean isEmpty();

    /** All waiting tasks. */
    int size();

    int remainingCapacity();

    default boolean hasRoom() {
        return remainingCapacity() > 0;
    }

    /** The settings allow this only on a backlog that supports it. */
    void resize(int capacity);

    /** When the longest-waiting task was queued, or 0 if there is none or that is not known. */
    long oldestQueuedAt();

    Walk walk();

    default @Nullable Runnable peek() {
        Walk walk = walk();
        return walk.hasNext() ? walk.next() : null;
    }

    /** Whether {@code entry} may go straight to a new worker. If so, it holds its key until {@link #endTurn}. */
    default boolean tryTakeTurn(Runnable entry) {
        return true;
    }

    /** Frees the key, if any, of an entry that is not queued. */
    default void endTurn(Runnable entry) {}

    /** The same for a worker that goes on. It may return that worker's next entry, which saves it a poll. */
    default @Nullable Runnable endTurnAndPoll(Task task, long runNanos, Receipt receipt) {
        return null;
    }
}
