package dev.pool.core;

import java.util.Iterator;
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
        Runnable entry = queue.poll(receipt);
        if (entry != null) {
            receipt.streak++;
        }
        return entry;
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

    /** The queue, then the tasks behind a key. */
    @Override
    public Walk walk() {
        Slots<Runnable>.Scan queued = queue.slots().iterator();
        Iterator<Runnable> held = keys.held();
        Iterator<Runnable> both = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return queued.hasNext() || held.hasNext();
            }

            @Override
            public Runnable next() {
                return queued.hasNext() ? queued.next() : held.next();
            }
        };
        return new Walk(both, entry -> entry instanceof Task ? remove(entry) : queued.tryRemove());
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
