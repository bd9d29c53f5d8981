package dev.pool.core;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A {@link TaskQueue}, and beside it the tasks that wait for their key. */
final class FifoBacklog implements Backlog {
    private final TaskQueue<Runnable> queue;
    private final KeyOrder keys;

    FifoBacklog(TaskQueue<Runnable> queue) {
        this.queue = queue;
        this.keys = new KeyOrder(queue);
    }

    private static @Nullable Task keyed(Runnable entry) {
        return entry instanceof Task task && task.options.key != null ? task : null;
    }

    @Override
    public boolean takesBareEntries() {
        return true;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        if (entry instanceof Task task) {
            return task.options.key == null ? queue.offer(task, 0) : keys.offer(task);
        }
        return queue.offer(entry, now);
    }

    @Override
    public @Nullable Runnable poll(Receipt receipt) {
        return queue.poll(receipt);
    }

    @Override
    public @Nullable Runnable await(Receipt receipt, long nanos) throws InterruptedException {
        return queue.await(receipt, nanos);
    }

    @Override
    public boolean remove(Runnable entry) {
        if (entry instanceof Task task) {
            return task.options.key == null ? queue.slots().remove(task) : keys.remove(task);
        }
        return queue.removeFirst(queued -> queued == entry);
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
    public boolean hasRoom() {
        return queue.slots().hasRoom();
    }

    @Override
    public void resize(int capacity) {
        queue.setCapacity(capacity);
    }

    @Override
    public long oldestQueuedAt() {
        Receipt receipt = new Receipt();
        long head = queue.slots().peek(receipt) instanceof Task task ? task.submittedAt : receipt.queuedAt;
        long keyed = keys.oldestQueuedAt();
        return head == 0 || (keyed != 0 && keyed - head < 0) ? keyed : head;
    }

    /** The queue, then the tasks behind a key, which are copied only if the walk gets that far. */
    @Override
    public Iterator<Runnable> iterator() {
        return new Iterator<>() {
            private Iterator<Runnable> part = queue.iterator();
            private boolean lastPart;

            @Override
            public boolean hasNext() {
                if (!lastPart && !part.hasNext()) {
                    lastPart = true;
                    part = keys.held().iterator();
                }
                return part.hasNext();
            }

            @Override
            public Runnable next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return part.next();
            }
        };
    }

    @Override
    public boolean tryTakeTurn(Runnable entry) {
        Task task = keyed(entry);
        return task == null || keys.tryTakeTurn(task);
    }

    @Override
    public @Nullable Task endTurn(Runnable entry, boolean mayKeep) {
        Task task = keyed(entry);
        return task == null ? null : keys.endTurn(task, mayKeep);
    }
}
