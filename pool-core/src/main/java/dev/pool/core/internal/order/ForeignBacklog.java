package dev.pool.core.internal.order;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Waiters;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Any other {@code BlockingQueue}: one of the JDK's, or the user's. */
public class ForeignBacklog implements Backlog {
    private final BlockingQueue<Runnable> queue;
    private final boolean usersOwn;

    /** A queue outside the JDK may put logic in {@code take} and the timed {@code poll}, so workers call only those. */
    private final boolean pollable;

    /** With {@code usersOwn}, the queue is the program's, and holds its own {@code Runnable}s wherever it can. */
    public ForeignBacklog(BlockingQueue<Runnable> queue, boolean usersOwn) {
        this.queue = queue;
        this.usersOwn = usersOwn;
        this.pollable = queue.getClass().getModule() == BlockingQueue.class.getModule();
    }

    @Override
    public boolean takesBareEntries() {
        return usersOwn;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        return queue.offer(entry);
    }

    public boolean offerWithin(Runnable entry, long nanos) throws InterruptedException {
        return queue.offer(entry, nanos, NANOSECONDS);
    }

    @Override
    public @Nullable Runnable poll(PollContext context) {
        context.queuedAt = PollContext.UNKNOWN;
        context.paused = true;
        return pollable ? queue.poll() : null;
    }

    @Override
    public @Nullable Runnable poll() {
        return queue.poll();
    }

    @Override
    public @Nullable Runnable await(PollContext context, long nanos) throws InterruptedException {
        context.queuedAt = PollContext.UNKNOWN;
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
        return queue.peek() instanceof Entry entry ? entry.submittedAt : 0;
    }

    @Override
    public BacklogIterator iterator() {
        return new BacklogIterator(queue.iterator(), queue::remove);
    }

    @Override
    public @Nullable Runnable peek() {
        return queue.peek();
    }
}
