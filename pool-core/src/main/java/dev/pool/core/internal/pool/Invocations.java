package dev.pool.core.internal.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.task.Submissions;
import dev.pool.core.internal.task.TaskFuture;
import dev.pool.core.settings.SettingText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@code invokeAll} or {@code invokeAny} on a built pool. The inherited ones would pass the pool futures
 * that it cannot end, and so could neither drop their tasks nor count their failures.
 */
final class Invocations<T extends @Nullable Object> {
    private final Submissions submissions;
    private final List<Callable<T>> tasks;
    private final List<TaskFuture<T>> futures;
    private final long nanos;
    private final long start = System.nanoTime();

    /** Fails on a null task before any has been submitted. {@code nanos} may be {@link Waiters#FOREVER}. */
    Invocations(Submissions submissions, Collection<? extends Callable<T>> tasks, long nanos) {
        this.submissions = submissions;
        this.tasks = List.copyOf(tasks);
        this.futures = new ArrayList<>(this.tasks.size());
        this.nanos = Math.max(0, nanos);
    }

    List<Future<T>> all() throws InterruptedException {
        boolean finished = false;
        try {
            for (int i = 0; i < tasks.size() && remaining() > 0; i++) {
                futures.add(submit(i));
            }
            finished = awaitAll();
        } finally {
            if (!finished) {
                cancelAll();
            }
        }
        List<Future<T>> results = new ArrayList<>(futures);
        for (Callable<T> late : tasks.subList(futures.size(), tasks.size())) {
            Future<T> neverSubmitted = new FutureTask<>(late);
            neverSubmitted.cancel(false);
            results.add(neverSubmitted);
        }
        return results;
    }

    /** Last first: by the time it is done the others mostly are too, so the caller sleeps once. */
    private boolean awaitAll() throws InterruptedException {
        for (int i = futures.size() - 1; i >= 0; i--) {
            TaskFuture<T> future = futures.get(i);
            if (future.isDone()) {
                continue;
            }
            try {
                if (nanos == Waiters.FOREVER) {
                    future.get();
                } else {
                    future.get(remaining(), NANOSECONDS);
                }
            } catch (ExecutionException | CancellationException forTheCaller) {
                future.setRead(false);
            } catch (TimeoutException late) {
                return false;
            }
        }
        return true;
    }

    /** Submits the next task only while none has ended, so that caller-runs does not run them all. */
    @SuppressWarnings("FutureReturnValueIgnored")
    T any(String pool) throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task.");
        }
        BlockingQueue<TaskFuture<T>> ended = new LinkedBlockingQueue<>();
        try {
            for (int failures = 0; ; ) {
                if (ended.isEmpty() && futures.size() < tasks.size()) {
                    TaskFuture<T> future = submit(futures.size());
                    futures.add(future);
                    future.whenComplete((result, failure) -> ended.add(future));
                    continue;
                }
                TaskFuture<T> next = nanos == Waiters.FOREVER ? ended.take() : ended.poll(remaining(), NANOSECONDS);
                if (next == null) {
                    throw new TimeoutException(
                            "Pool " + SettingText.quote(pool) + " finished no task of invokeAny in time.");
                }
                if (!next.isCompletedExceptionally() || ++failures == tasks.size()) {
                    return resultOf(next);
                }
            }
        } finally {
            cancelAll();
        }
    }

    private T resultOf(Future<T> done) throws InterruptedException, ExecutionException {
        try {
            return done.get();
        } catch (CancellationException cancelled) {
            throw new ExecutionException(cancelled);
        }
    }

    private TaskFuture<T> submit(int index) {
        TaskFuture<T> future = submissions.submit(TaskOptions.NONE, tasks.get(index), TaskFuture.<T>ofCallable(false));
        future.expectReader();
        return future;
    }

    /**
     * The queued ones go first, so that a worker freed by an interrupt finds none of them, and oldest first, since a
     * linked queue is searched from its head.
     */
    private void cancelAll() {
        futures.forEach(TaskFuture::cancelIfQueued);
        futures.forEach(future -> future.cancel(true));
    }

    private long remaining() {
        return nanos == Waiters.FOREVER ? nanos : nanos - (System.nanoTime() - start);
    }
}
