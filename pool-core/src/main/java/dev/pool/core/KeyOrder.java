package dev.pool.core;

import dev.pool.core.internal.support.Chain;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks with equal keys one at a time, in submission order.
 *
 * <p>To queue a task takes no lock. It <em>joins</em> the line of its key later, when a worker reaches it or someone
 * needs to know. It is {@linkplain Resident#pinned pinned} in the queue, so tasks join in the order of queueing.
 *
 * <pre>
 *   queued ──key is free──▶ first of its line ──taken──▶ running ──▶ ends its turn
 *      │                            ▲
 *      └─────key is busy──▶ held ───┘ the turn ahead has ended
 * </pre>
 *
 * A held task is out of the queue and keeps its room there. When its turn comes, the same worker goes on with it until
 * the key has had a {@linkplain #SLICE_NANOS slice}, and after that it goes to the back of the queue. So a busy key
 * takes one worker at most, and other keys pass it.
 *
 * <p>The queue's lock guards everything, and carries each task's writes to the next. A key's {@code equals} runs under
 * it.
 */
final class KeyOrder {
    /** Enough for tiny tasks to catch up after a delay. One at each pass of a long queue, they never would. */
    private static final long SLICE_NANOS = 50_000;

    private final TaskQueue<Runnable> queue;
    private final Slots<Runnable> slots;
    private final ReentrantLock lock;
    private final Lines lines = new Lines();

    /** The waiting turns that have lost their place in the queue, oldest first. */
    private final Chain<Turn> displaced = new Chain<>();

    private long everDisplaced;

    /** Every task before this index of the queue has joined. */
    private long joinedBefore;

    KeyOrder(TaskQueue<Runnable> queue) {
        this.queue = queue;
        this.slots = queue.slots();
        this.lock = slots.lock;
    }

    /** Returns null on reaching the end of the queue, or an entry without a key. */
    @Nullable
    Task poll(Receipt receipt) {
        slots.lockFor(receipt);
        try {
            return takeFree(receipt);
        } finally {
            lock.unlock();
        }
    }

    /** Holds each task at the head of the queue whose key is busy, and takes the first whose key is not. */
    private @Nullable Task takeFree(Receipt receipt) {
        for (int held = 0; ; held++) {
            receipt.noteSorting(held);
            Task task = Task.keyed(slots.peek(null));
            if (task == null) {
                return null;
            }
            Turn turn = task.node instanceof Turn joined ? joined : join(task);
            slots.take(task);
            if (turn.ahead == null) {
                stopWaiting(turn);
                return task;
            }
            slots.reserve();
        }
    }

    /** Makes the task the first of its line without queueing it, if its key is free. */
    boolean tryTakeTurn(Task task) {
        lock.lock();
        try {
            joinAll();
            boolean free = lines.isFree(task);
            if (free) {
                join(task);
            }
            return free;
        } finally {
            lock.unlock();
        }
    }

    /** Joins all that are queued, and returns the index at which they end. No slot is looked at twice. */
    long joinAll() {
        lock.lock();
        try {
            Slots<Runnable>.Scan scan = slots.resume(joinedBefore);
            while (scan.hasNext()) {
                Task task = Task.keyed(scan.next());
                if (task != null && task.node == null && join(task).ahead != null) {
                    slots.remove(task);
                    slots.reserve();
                }
            }
            joinedBefore = scan.index();
            return joinedBefore;
        } finally {
            lock.unlock();
        }
    }

    private Turn join(Task task) {
        Turn turn = lines.join(task);
        if (turn.ahead != null) {
            turn.displaced = true;
            turn.number = ++everDisplaced;
            displaced.add(turn);
        }
        task.node = turn;
        return turn;
    }

    private void stopWaiting(Turn turn) {
        if (turn.displaced) {
            turn.displaced = false;
            displaced.remove(turn);
        }
    }

    /** Takes out a task that is held or queued. One that a worker has in hand keeps its turn. */
    boolean remove(Task task) {
        Turn next;
        lock.lock();
        try {
            if (!(task.node instanceof Turn turn)) {
                return slots.remove(task);
            }
            if (turn.ahead != null) {
                slots.release();
            } else if (!slots.remove(task)) {
                return false;
            }
            next = requeue(leave(turn));
        } finally {
            lock.unlock();
        }
        announce(next);
        return true;
    }

    /** Ends the turn of a first task that is out of the queue. */
    void endTurn(Task task) {
        Turn next;
        lock.lock();
        try {
            next = requeue(leave(turnOf(task)));
        } finally {
            lock.unlock();
        }
        announce(next);
    }

    /**
     * The same for a worker that has spent {@code runNanos} on the task, and wants another. Once the slice is over it
     * looks while the key is still busy, so the key's own next task is returned only if no other waits.
     */
    @Nullable
    Task endTurnAndPoll(Task task, long runNanos, Receipt receipt) {
        Task other;
        Turn next;
        slots.lockFor(receipt);
        try {
            Turn turn = turnOf(task);
            long spent = turn.spentNanos + runNanos;
            boolean keeps = turn.behind != null && spent < SLICE_NANOS;
            other = keeps ? null : takeFree(receipt);
            next = leave(turn);
            if (next != null && (keeps || (other == null && queue.isEmpty()))) {
                next.spentNanos = keeps ? (int) spent : 0;
                slots.release();
                stopWaiting(next);
                return next.task;
            }
            requeue(next);
        } finally {
            lock.unlock();
        }
        announce(next);
        return other;
    }

    private static Turn turnOf(Task task) {
        return (Turn) Objects.requireNonNull(task.node);
    }

    /** Returns the turn that has become the first of the line, if any. Its reservation is the caller's to redeem. */
    private @Nullable Turn leave(Turn turn) {
        Turn next = turn.ahead == null ? turn.behind : null;
        stopWaiting(turn);
        turn.task.node = null;
        lines.leave(turn);
        return next;
    }

    private @Nullable Turn requeue(@Nullable Turn next) {
        if (next != null) {
            slots.redeem(next.task);
        }
        return next;
    }

    /** Waking a worker is slow, so it waits until the lock is free. */
    private void announce(@Nullable Turn requeued) {
        if (requeued != null) {
            queue.signalConsumer();
        }
    }

    /** The waiting tasks that are not in the queue before {@code end}: held, or queued again since. */
    Batches<Turn> displacedFrom(long end) {
        return new Batches<>((after, most, batch) -> copy(end, after, most, batch), turn -> turn.task);
    }

    private void copy(long end, @Nullable Turn after, int most, Queue<Turn> batch) {
        lock.lock();
        try {
            for (Turn turn = displaced.oldest(); turn != null && batch.size() < most; turn = turn.newer) {
                boolean isNew = after == null || turn.number > after.number;
                if (isNew && (turn.ahead != null || Slots.indexOf(turn.task) >= end)) {
                    batch.add(turn);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    /** Of the tasks that have lost their place in the queue. */
    long oldestQueuedAt() {
        lock.lock();
        try {
            Turn turn = displaced.oldest();
            return turn == null ? 0 : turn.task.submittedAt;
        } finally {
            lock.unlock();
        }
    }
}
