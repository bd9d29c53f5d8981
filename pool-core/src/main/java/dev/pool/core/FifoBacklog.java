package dev.pool.core;

import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A {@link TaskQueue}, and beside it the tasks that wait for their key. */
final class FifoBacklog implements Backlog {
    private final TaskQueue<Runnable> queue;
    private final KeyOrder keys;

    /** Set for good before the first task with a key is queued. Until then, a walk has no keys to put in order. */
    private volatile boolean hasKeys;

    FifoBacklog(TaskQueue<Runnable> queue) {
        this.queue = queue;
        this.keys = new KeyOrder(queue);
    }

    @Override
    public boolean takesBareEntries() {
        return true;
    }

    @Override
    public boolean offer(Runnable entry, long now) {
        if (!(entry instanceof Task task)) {
            return queue.offer(entry, now);
        }
        if (task.hasKey() && !hasKeys) {
            hasKeys = true;
        }
        return queue.offer(task, 0);
    }

    @Override
    public @Nullable Runnable poll(Receipt receipt) {
        return counted(take(receipt), receipt);
    }

    private @Nullable Runnable take(Receipt receipt) {
        while (true) {
            Runnable entry = queue.poll(receipt);
            if (Task.keyed(entry) == null) {
                return entry;
            }
            Task free = keys.poll(receipt);
            if (free != null) {
                return free;
            }
        }
    }

    private static @Nullable Runnable counted(@Nullable Runnable entry, Receipt receipt) {
        if (entry != null) {
            receipt.streak++;
        }
        return entry;
    }

    @Override
    public @Nullable Runnable await(Receipt receipt, long nanos) throws InterruptedException {
        return queue.await(() -> take(receipt), receipt, nanos);
    }

    @Override
    public boolean remove(Runnable entry) {
        if (entry instanceof Task task) {
            return task.hasKey() ? keys.remove(task) : queue.slots().remove(task);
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

    /** The queue, then the tasks behind a key. Once all have joined, none moves from the one part to the other. */
    @Override
    public Walk walk() {
        long end = hasKeys ? keys.joinAll() : Long.MAX_VALUE;
        Slots<Runnable>.Scan queued = queue.slots().iterator();
        Iterator<Runnable> displaced = end == Long.MAX_VALUE ? Collections.emptyIterator() : keys.displacedFrom(end);
        Iterator<Runnable> both = new Iterator<>() {
            private boolean inQueue() {
                return queued.hasNext() && queued.index() < end;
            }

            @Override
            public boolean hasNext() {
                return inQueue() || displaced.hasNext();
            }

            @Override
            public Runnable next() {
                return inQueue() ? queued.next() : displaced.next();
            }
        };
        return new Walk(both, entry -> entry instanceof Task ? remove(entry) : queued.tryRemove());
    }

    @Override
    public boolean tryTakeTurn(Runnable entry) {
        Task task = Task.keyed(entry);
        return task == null || keys.tryTakeTurn(task);
    }

    @Override
    public void endTurn(Runnable entry) {
        Task task = Task.keyed(entry);
        if (task != null) {
            keys.endTurn(task);
        }
    }

    @Override
    public @Nullable Runnable endTurnAndPoll(Task task, long runNanos, Receipt receipt) {
        return counted(keys.endTurnAndPoll(task, runNanos, receipt), receipt);
    }
}
