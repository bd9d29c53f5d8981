package dev.pool.core;

import dev.pool.core.Admission.Verdict;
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
 * A built pool's {@code getQueue()}: users' own tasks, with the books kept. What is offered is submitted, what is
 * removed is cancelled, and what is taken is abandoned to the taker.
 */
final class QueueView extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {
    private final BuiltPool pool;

    QueueView(BuiltPool pool) {
        this.pool = pool;
    }

    private Backlog backlog() {
        return pool.engine.backlog;
    }

    @Override
    public boolean offer(Runnable task) {
        try {
            return offer(task, 0, false);
        } catch (InterruptedException e) {
            throw new AssertionError("It did not wait", e);
        }
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        return offer(task, unit.toNanos(timeout), false);
    }

    /** Throws {@code RejectedExecutionException} once the pool is shut down, when the task would never run. */
    @Override
    public void put(Runnable task) throws InterruptedException {
        offer(task, Waiters.FOREVER, true);
    }

    private boolean offer(Runnable task, long nanos, boolean orThrow) throws InterruptedException {
        long now = System.nanoTime();
        Runnable entry = pool.intake.entryFor(TaskOptions.NONE, Objects.requireNonNull(task), now);
        Verdict verdict;
        try {
            verdict = pool.engine.admission.enqueue(entry, now);
            if (verdict == Verdict.FULL && nanos > 0) {
                verdict = pool.engine.admission.awaitRoom(entry, now, nanos, true);
            }
        } catch (Throwable failure) {
            pool.end(entry, Outcome.REJECTED);
            throw failure;
        }
        if (verdict == Verdict.ADMITTED) {
            pool.admitted(entry);
            return true;
        }
        if (orThrow) {
            throw pool.rejection.reject(entry, verdict, "");
        }
        pool.end(entry, Outcome.REJECTED);
        return false;
    }

    @Override
    public @Nullable Runnable poll() {
        pool.engine.termination.hold();
        try {
            for (Runnable entry = backlog().poll();
                    entry != null;
                    entry = backlog().poll()) {
                if (abandon(entry)) {
                    return Task.given(entry);
                }
            }
        } finally {
            pool.engine.termination.release();
        }
        // Tasks behind a running key are out of a poll's reach.
        for (Walk walk = backlog().walk(); walk.hasNext(); ) {
            Runnable entry = walk.next();
            if (pool.evict(walk, Outcome.ABANDONED)) {
                return Task.given(entry);
            }
        }
        return null;
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        long nanos = unit.toNanos(timeout);
        long start = System.nanoTime();
        Runnable task = poll();
        while (task == null) {
            long left = nanos == Waiters.FOREVER ? nanos : Math.max(0, nanos) - (System.nanoTime() - start);
            Runnable entry = backlog().await(new Receipt(), left);
            if (entry == null) {
                return null;
            }
            task = abandon(entry) ? Task.given(entry) : null;
        }
        return task;
    }

    @Override
    public Runnable take() throws InterruptedException {
        return Objects.requireNonNull(poll(Waiters.FOREVER, TimeUnit.NANOSECONDS));
    }

    private boolean abandon(Runnable entry) {
        boolean abandoned = pool.end(entry, Outcome.ABANDONED);
        backlog().endTurn(entry);
        pool.engine.afterRemoval();
        return abandoned;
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
        Runnable entry = backlog().peek();
        return entry == null ? null : Task.given(entry);
    }

    @Override
    public boolean remove(@Nullable Object task) {
        return task instanceof Runnable runnable && pool.remove(runnable);
    }

    /** The inherited one polls, which would abandon the tasks to nobody. */
    @Override
    public void clear() {
        pool.cancelQueued(task -> true, Integer.MAX_VALUE);
    }

    @Override
    public int size() {
        return backlog().size();
    }

    @Override
    public int remainingCapacity() {
        return backlog().remainingCapacity();
    }

    @Override
    public Iterator<Runnable> iterator() {
        Walk walk = backlog().walk();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return walk.hasNext();
            }

            @Override
            public Runnable next() {
                return Task.given(walk.next());
            }

            @Override
            public void remove() {
                pool.evict(walk, Outcome.CANCELLED);
            }
        };
    }

    @Override
    public Spliterator<Runnable> spliterator() {
        return Queues.spliterator(this);
    }
}
