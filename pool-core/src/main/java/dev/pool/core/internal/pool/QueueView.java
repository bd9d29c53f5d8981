package dev.pool.core.internal.pool;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Termination;
import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.BacklogIterator;
import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.queue.Queues;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.schedule.Schedule;
import dev.pool.core.internal.task.OutcomeRecorder;
import dev.pool.core.internal.task.Submissions;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.task.TaskControls;
import dev.pool.core.stats.Outcome;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A built pool's {@code getQueue()}: users' own tasks, each still accounted for. What is offered is submitted, what is
 * removed is cancelled, and what is taken is abandoned to the taker.
 */
final class QueueView extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    private static final long LONGEST_HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Backlog backlog;
    private final Submissions submissions;
    private final TaskControls controls;
    private final OutcomeRecorder recorder;

    QueueView(Engine engine, Submissions submissions, TaskControls controls, OutcomeRecorder recorder) {
        this.engine = engine;
        this.backlog = engine.backlog;
        this.submissions = submissions;
        this.controls = controls;
        this.recorder = recorder;
    }

    @Override
    public boolean offer(Runnable task) {
        try {
            return submissions.offer(task, 0, false);
        } catch (InterruptedException e) {
            throw new AssertionError("It did not wait", e);
        }
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        return submissions.offer(task, unit.toNanos(timeout), false);
    }

    /** Throws {@code RejectedExecutionException} once the pool is shut down, when the task would never run. */
    @Override
    public void put(Runnable task) throws InterruptedException {
        submissions.offer(task, Waiters.FOREVER, true);
    }

    @Override
    public @Nullable Runnable poll() {
        try (Termination.Hold hold = engine.termination.hold()) {
            for (Runnable entry = backlog.poll(); entry != null; entry = backlog.poll()) {
                if (abandon(entry)) {
                    return Schedule.handBack(entry);
                }
            }
        }
        // Tasks behind a running key are out of a poll's reach.
        for (BacklogIterator entries = backlog.iterator(); entries.hasNext(); ) {
            Runnable entry = entries.next();
            if (controls.evict(entries, Outcome.ABANDONED)) {
                return Schedule.handBack(entry);
            }
        }
        return null;
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = Math.max(0, unit.toNanos(timeout));
        long start = System.nanoTime();
        Runnable task = poll();
        while (task == null) {
            long left = nanos - (System.nanoTime() - start);
            // The hold begins before the entry leaves the backlog, so the wait is cut up to let the pool terminate.
            try (Termination.Hold hold = engine.termination.hold()) {
                Runnable entry = backlog.await(new PollContext(), Math.min(left, LONGEST_HOLD_NANOS));
                task = entry != null && abandon(entry) ? Schedule.handBack(entry) : null;
            }
            if (task == null && left <= 0) {
                return null;
            }
        }
        return task;
    }

    @Override
    public Runnable take() throws InterruptedException {
        return Objects.requireNonNull(poll(Waiters.FOREVER, TimeUnit.NANOSECONDS));
    }

    private boolean abandon(Runnable entry) {
        engine.releaseKey(entry);
        return recorder.end(entry, Outcome.ABANDONED);
    }

    @Override
    public int drainTo(Collection<? super Runnable> sink) {
        return drainTo(sink, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super Runnable> sink, int most) {
        return Queues.drain(this, sink, most);
    }

    @Override
    public @Nullable Runnable peek() {
        Runnable entry = backlog.peek();
        return entry == null ? null : Task.given(entry);
    }

    @Override
    public boolean remove(@Nullable Object task) {
        return task != null && controls.cancelQueued(task::equals, 1) > 0;
    }

    /** The inherited one polls, which would abandon the tasks to nobody. */
    @Override
    public void clear() {
        controls.cancelQueued(task -> true, Integer.MAX_VALUE);
    }

    @Override
    public int size() {
        return backlog.size();
    }

    @Override
    public int remainingCapacity() {
        return backlog.remainingCapacity();
    }

    @Override
    public Iterator<Runnable> iterator() {
        BacklogIterator entries = backlog.iterator();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return entries.hasNext();
            }

            @Override
            public Runnable next() {
                return Task.given(entries.next());
            }

            @Override
            public void remove() {
                controls.evict(entries, Outcome.CANCELLED);
            }
        };
    }

    @Override
    public Spliterator<Runnable> spliterator() {
        return Queues.spliterator(this);
    }
}
