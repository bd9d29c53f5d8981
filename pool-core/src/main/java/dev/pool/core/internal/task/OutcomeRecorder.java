package dev.pool.core.internal.task;

import dev.pool.core.PoolListener;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.queue.PollContext;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.stats.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one place that records how a task ended and how long it took: in the statistics, to the listeners, in its future
 * and in the log, in that order.
 *
 * <p>None of this may be left undone, so a step that runs out of memory is repeated until there is some.
 */
public final class OutcomeRecorder {
    public final Statistics statistics = new Statistics();

    final Listeners listeners;
    private final PoolLog log;
    private final TaskErrors errors;
    private final UnreadFailures unread;

    public OutcomeRecorder(List<PoolListener> listeners, PoolLog log, TaskErrors errors, Executor background) {
        this.listeners = new Listeners(listeners, log);
        this.log = log;
        this.errors = errors;
        this.unread = new UnreadFailures(background);
    }

    /** From now on the entry must get an outcome. */
    void countSubmitted(Runnable entry) {
        statistics.countSubmitted(nameOf(entry));
    }

    private int nameOf(Runnable entry) {
        return entry instanceof Task task ? task.name : statistics.originOf(entry);
    }

    /** Gives an unstarted entry that the caller has in hand its outcome. Returns false if it had ended already. */
    public boolean end(Runnable entry, Outcome outcome) {
        if (entry instanceof Task task && !task.tryEndWaiting(outcome)) {
            return false;
        }
        count(entry, outcome);
        publish(entry, outcome);
        return true;
    }

    /** Counts an entry that no worker has started. Call it once for each. */
    void count(Runnable entry, Outcome outcome) {
        statistics.count(nameOf(entry), outcome);
        listeners.taskEnded(Task.given(entry), outcome);
    }

    /** For the winner of {@link Task#tryFinish}. It counts before its future ends, and is timed afterwards. */
    void recordFinished(Task task) {
        Outcome outcome = Objects.requireNonNull(task.outcome());
        TaskWorkerState worker = task.worker();
        boolean onItsWorker = worker != null && worker.thread() == Thread.currentThread();
        if (worker != null && onItsWorker) {
            logOutcome(worker, task.name, outcome);
            listeners.taskEnded(task.given(), outcome);
        } else {
            count(task, outcome);
        }
        if (task.future == null) {
            return;
        }
        if (outcome != Outcome.CANCELLED) {
            // The interrupt of a run timeout was meant for the task, and not for a fallback among the callbacks.
            boolean interrupted = onItsWorker && task.wasInterrupted() && Thread.interrupted();
            publish(task, outcome);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        } else if (task.failure != null && (!task.wasInterrupted() || task.future.completable)) {
            // The future cannot tell of it. An interrupted Future is expected to fail, though, as is an endless task.
            if (!task.options.isEndless()) {
                log.failed.warn(() -> errors.failed(task.options.name(), " after it was cancelled."), task.failure);
            }
        }
    }

    private static void logOutcome(TaskWorkerState worker, int name, Outcome outcome) {
        while (true) {
            try {
                worker.recorder.record(name, outcome);
                return;
            } catch (OutOfMemoryError e) {
                Heap.pause();
            }
        }
    }

    /** Times the entry that a worker has just run, and counts it too unless {@code outcome} is null. */
    void recordRun(TaskWorkerState worker, Runnable given, int name, long queuedAt, @Nullable Outcome outcome) {
        long start = worker.startedAt();
        long end = worker.end();
        long wait = queuedAt == PollContext.UNKNOWN ? -1 : queuedAt == 0 ? 0 : Math.max(0, start - queuedAt);
        while (true) {
            try {
                worker.recorder.record(name, outcome, wait, end - start, end);
                break;
            } catch (OutOfMemoryError e) {
                Heap.pause();
                worker.paused = true;
            }
        }
        if (!listeners.isEmpty()) {
            listeners.taskTimed(statistics.text(name), wait, end - start);
            if (outcome != null) {
                listeners.taskEnded(given, outcome);
            }
            worker.paused = true;
        }
    }

    /**
     * Ends an entry's future as the entry has ended, which runs users' callbacks. Any thread may do so, and more than
     * once. Where there is no future, only the log can say that the entry was lost.
     */
    void publish(Runnable entry, Outcome outcome) {
        while (true) {
            try {
                if (entry instanceof Task task && task.future != null) {
                    complete(task.future, task, outcome);
                } else if (outcome == Outcome.DISCARDED || outcome == Outcome.EXPIRED) {
                    log.dropped.warn(() -> errors.dropped(entry, outcome), null);
                }
                return;
            } catch (VirtualMachineError e) {
                Heap.pauseIfFull(e);
            }
        }
    }

    private void complete(TaskFuture<?> future, Task task, Outcome outcome) {
        switch (outcome) {
            case REJECTED, ABANDONED -> {} // The future is its holder's.
            case CANCELLED -> future.fail(TaskErrors.cancelled());
            case DISCARDED, EXPIRED -> drop(future, outcome, errors.dropped(task, outcome));
            case SUCCEEDED, FAILED, CALLER_RAN -> {
                Throwable failure = task.failure;
                if (failure == null || outcome == Outcome.SUCCEEDED) {
                    future.succeed(task.result);
                } else {
                    fail(future, task.options.name(), failure);
                }
            }
        }
    }

    private void drop(TaskFuture<?> future, Outcome outcome, String message) {
        boolean read = future.isRead();
        if (future.fail(TaskErrors.dropped(outcome, message, future)) && !read) {
            unread.watch(future, () -> log.dropped.warn(() -> message, null));
        }
    }

    private void fail(TaskFuture<?> future, @Nullable String name, Throwable failure) {
        Throwable plain = TaskErrors.wrap(failure, future.completable);
        Throwable listening = future.isRead() ? plain : TaskErrors.listening(plain, future);
        boolean read = future.isRead();
        if (future.fail(read ? plain : listening) && !read) {
            Supplier<String> message = () -> errors.failed(name, ", and nobody has read its future.");
            unread.watch(future, () -> log.failed.warn(message, failure));
        }
    }

    /** Reports each name under which tasks are counted. What the observer throws is logged. */
    public void observeNames(Consumer<String> observer) {
        statistics.observeNames(guarded(observer));
    }

    Consumer<String> guarded(Consumer<String> observer) {
        return name -> {
            try {
                observer.accept(name);
            } catch (Throwable failure) {
                log.listenerThrew(observer, failure);
            }
        };
    }

    /** Logs what was still held back, and tells the listeners. */
    void terminated() {
        try {
            unread.report(0);
            log.summarize();
        } finally {
            listeners.terminated();
        }
    }
}
