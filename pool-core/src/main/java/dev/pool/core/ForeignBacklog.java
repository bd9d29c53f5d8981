package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Any other {@code BlockingQueue}: one of the JDK's, or the user's. */
final class ForeignBacklog implements Backlog {
    private final BlockingQueue<Runnable> queue;
    private final boolean users;

    /** A queue outside the JDK may put logic in {@code take} and the timed {@code poll}, so workers call only those. */
    private final boolean pollable;

    /** With {@code users}, the queue is the program's, and holds its own {@code Runnable}s wherever it can. */
    ForeignBacklog(BlockingQueue<Runnable> queue, boolean users) {
        this.queue = queue;
        this.users = users;
        this.pollable = queue.getClass().getModule() == BlockingQueue.class.getModule();
    }

    @Override
    public boolean takesBareEntries() {
        return users;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        return queue.offer(entry);
    }

    boolean offerWithin(Runnable entry, long nanos) throws InterruptedException {
        return queue.offer(entry, nanos, NANOSECONDS);
    }

    @Override
    public @Nullable Runnable poll(Receipt receipt) {
        receipt.queuedAt = Receipt.UNKNOWN;
        receipt.paused = true;
        return pollable ? queue.poll() : null;
    }

    @Override
    public @Nullable Runnable poll() {
        return queue.poll();
    }

    @Override
    public @Nullable Runnable await(Receipt receipt, long nanos) throws InterruptedException {
        receipt.queuedAt = Receipt.UNKNOWN;
        return nanos == Waiters.FOREVER ? queue.take() : queue.poll(nanos, NANOSECONDS);
    }

    @Override
    public boolean remove(Runnable entry) {
        return queue.remove(entry);
    }

    @Override
    public boolean isEmpty() {
        return queue.isEmpty();
    }

    @Override
    public int size() {
        return queue.size();
    }

    @Override
    public int remainingCapacity() {
        return queue.remainingCapacity();
    }

    @Override
    public void resize(int capacity) {
        throw new UnsupportedOperationException();
    }

    @Override
    public long oldestQueuedAt() {
        return queue.peek() instanceof Task task ? task.submittedAt : 0;
    }

    @Override
    public Walk walk() {
        return new Walk(queue.iterator(), queue::remove);
    }

    @Override
    public @Nullable Runnable peek() {
        return queue.peek();
    }
}
