package dev.pool.core;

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
        long head = queuedAt(queue.slots().peek(receipt), receipt);
        long keyed = keys.oldestQueuedAt();
        return isEarlier(keyed, head) ? keyed : head;
    }

    private static long queuedAt(@Nullable Runnable entry, Receipt receipt) {
        return entry instanceof Task task ? task.submittedAt : receipt.queuedAt;
    }

    /** A time of 0 is absent, or too recent to have been written. */
    private static boolean isEarlier(long time, long other) {
        return other == 0 || (time != 0 && time - other < 0);
    }

    /** Once all tasks have joined their keys, none moves between the two parts that this merges. */
    @Override
    public Walk walk() {
        if (!hasKeys) {
            Slots<Runnable>.Scan queued = queue.slots().iterator();
            return walk(queued, queued);
        }
        long end = keys.joinAll();
        Slots<Runnable>.Scan queued = queue.slots().iterator();
        return walk(new OldestFirst(queued, end, keys.displacedFrom(end)), queued);
    }

    private Walk walk(Iterator<Runnable> entries, Slots<Runnable>.Scan queued) {
        return new Walk(entries, entry -> entry instanceof Task ? remove(entry) : queued.tryRemove());
    }

    /** Merges the queue up to {@code end} with the tasks behind a key, so that discard-oldest spares neither. */
    private static final class OldestFirst implements Iterator<Runnable> {
        private final Receipt receipt = new Receipt();
        private final Slots<Runnable>.Scan queued;
        private final long end;
        private final Batches<Turn> displaced;

        OldestFirst(Slots<Runnable>.Scan queued, long end, Batches<Turn> displaced) {
            this.queued = queued;
            this.end = end;
            this.displaced = displaced;
        }

        private boolean inQueue() {
            return queued.hasNext() && queued.index() < end;
        }

        @Override
        public boolean hasNext() {
            return inQueue() || displaced.hasNext();
        }

        @Override
        public Runnable next() {
            Task aside = displaced.peek();
            boolean fromQueue = inQueue()
                    && (aside == null || !isEarlier(aside.submittedAt, queuedAt(queued.peek(receipt), receipt)));
            return fromQueue ? queued.next() : displaced.next();
        }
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
