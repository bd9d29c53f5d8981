package dev.pool.core;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks with equal keys one at a time, in submission order.
 *
 * <p>Each key in use has a line of turns. The first is in the queue or running. The rest are <em>held</em> here, each
 * with a reservation of the queue's room. When the first ends, the second goes to the back of the queue, so a busy key
 * takes one worker at most and other keys pass it. A key with no turn has no entry.
 *
 * <p>One lock guards everything, and carries each task's writes to the next. Under it the queue's lock may be taken,
 * and a key's {@code equals} may run.
 */
final class KeyOrder {
    /** A key with its hash taken once and outside the lock, so that a line is found again even if the key changes. */
    private static final class Key {
        private final Object value;
        private final int hash;

        Key(Object value) {
            this.value = value;
            this.hash = value.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that && value.equals(that.value);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static final class Line {
        final Key key;

        @Nullable
        Turn last;

        Line(Key key) {
            this.key = key;
        }
    }

    private static final class Turn extends Chain.Link<Turn> {
        final Task task;
        final Line line;
        final long arrival;

        /** Null for the first of its line; any other is held. */
        @Nullable
        Turn ahead;

        @Nullable
        Turn behind;

        Turn(Task task, Line line, long arrival) {
            this.task = task;
            this.line = line;
            this.arrival = arrival;
        }
    }

    /** A hash table never shrinks, so one that grew past this many keys is replaced when it empties. */
    private static final int KEPT_TABLE = 1024;

    private final TaskQueue<Runnable> queue;
    private final ReentrantLock lock = new ReentrantLock();
    private final Chain<Turn> arrivals = new Chain<>();
    private Map<Key, Line> lines = new HashMap<>();
    private boolean grown;
    private long arrived;

    KeyOrder(TaskQueue<Runnable> queue) {
        this.queue = queue;
    }

    boolean offer(Task task) {
        Key key = keyOf(task);
        boolean first;
        lock.lock();
        try {
            Line line = lines.get(key);
            first = line == null;
            if (!(first ? queue.slots().offer(task, 0) : queue.slots().reserve())) {
                return false;
            }
            join(task, line == null ? open(key) : line);
        } finally {
            lock.unlock();
        }
        if (first) {
            queue.signalConsumer();
        }
        return true;
    }

    /** Makes the task the first of its line without queueing it, if its key is free. */
    boolean tryTakeTurn(Task task) {
        Key key = keyOf(task);
        lock.lock();
        try {
            boolean free = !lines.containsKey(key);
            if (free) {
                join(task, open(key));
            }
            return free;
        } finally {
            lock.unlock();
        }
    }

    private static Key keyOf(Task task) {
        return new Key(Objects.requireNonNull(task.options.key));
    }

    private Line open(Key key) {
        Line line = new Line(key);
        lines.put(key, line);
        grown |= lines.size() > KEPT_TABLE;
        return line;
    }

    private void join(Task task, Line line) {
        Turn turn = new Turn(task, line, arrived++);
        turn.ahead = line.last;
        if (line.last != null) {
            line.last.behind = turn;
        }
        line.last = turn;
        arrivals.add(turn);
        task.node = turn;
    }

    /** Takes out a task that is held or queued. One that a worker has in hand keeps its turn. */
    boolean remove(Task task) {
        lock.lock();
        try {
            if (!(task.node instanceof Turn turn)) {
                return false;
            }
            if (turn.ahead != null) {
                queue.slots().redeem(null);
            } else if (!queue.slots().remove(task)) {
                return false;
            }
            Task next = leave(turn);
            if (next == null) {
                return true;
            }
            queue.slots().redeem(next);
        } finally {
            lock.unlock();
        }
        queue.signalConsumer();
        return true;
    }

    /** Ends the turn of a first task that is out of the queue. The caller keeps the next only if no other waits. */
    @Nullable
    Task endTurn(Task task, boolean mayKeep) {
        lock.lock();
        try {
            Task next = task.node instanceof Turn turn ? leave(turn) : null;
            if (next == null) {
                return null;
            }
            if (mayKeep && queue.isEmpty()) {
                queue.slots().redeem(null);
                return next;
            }
            queue.slots().redeem(next);
        } finally {
            lock.unlock();
        }
        queue.signalConsumer();
        return null;
    }

    /** Returns the task that has become the first of the line, if any. Its reservation is the caller's to redeem. */
    private @Nullable Task leave(Turn turn) {
        turn.task.node = null;
        arrivals.remove(turn);
        Turn ahead = turn.ahead;
        Turn behind = turn.behind;
        if (ahead != null) {
            ahead.behind = behind;
        }
        if (behind != null) {
            behind.ahead = ahead;
            return ahead == null ? behind.task : null;
        }
        turn.line.last = ahead;
        if (ahead == null) {
            close(turn.line);
        }
        return null;
    }

    private void close(Line line) {
        lines.remove(line.key);
        if (grown && lines.isEmpty()) {
            lines = new HashMap<>();
            grown = false;
        }
    }

    /** The held tasks, in arrival order. */
    Iterator<Runnable> held() {
        return new Batches<Turn>(this::copyHeld, turn -> turn.task);
    }

    private void copyHeld(@Nullable Turn after, int most, Queue<Turn> batch) {
        lock.lock();
        try {
            for (Turn turn = arrivals.oldest(); turn != null && batch.size() < most; turn = turn.newer) {
                if (turn.ahead != null && (after == null || turn.arrival > after.arrival)) {
                    batch.add(turn);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    long oldestQueuedAt() {
        lock.lock();
        try {
            Turn turn = arrivals.oldest();
            while (turn != null && !turn.task.isWaiting()) {
                turn = turn.newer;
            }
            return turn == null ? 0 : turn.task.submittedAt;
        } finally {
            lock.unlock();
        }
    }
}
