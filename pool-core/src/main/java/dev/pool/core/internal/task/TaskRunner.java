package dev.pool.core.internal.task;

import dev.pool.core.internal.context.ContextCarrier;
import dev.pool.core.internal.engine.Runner;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.engine.WorkerState;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.support.Heap;
import dev.pool.core.stats.Outcome;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a built pool's entries, on a worker between its hooks or on a caller, and each inside its context. */
public final class TaskRunner implements Runner {
    static {
        Heap.initialize(MethodHandles.lookup(), Task.class, TaskFuture.class, TaskWorkerState.class, Worker.class);
    }

    private final Hooks hooks;
    private final OutcomeRecorder recorder;
    private final Listeners listeners;
    private final TaskErrors errors;
    private final PoolLog log;
    private final @Nullable ContextCarrier carrier;

    /** Gets each contested task as it starts, once the pool is shutting down, and may cancel it. */
    private volatile @Nullable Consumer<Task> canceller;

    public TaskRunner(
            Hooks hooks, OutcomeRecorder recorder, TaskErrors errors, PoolLog log, @Nullable ContextCarrier carrier) {
        this.hooks = hooks;
        this.recorder = recorder;
        this.listeners = recorder.listeners;
        this.errors = errors;
        this.log = log;
        this.carrier = carrier;
    }

    /** A worker reads this after it has set its current task and started it. */
    void onStart(@Nullable Consumer<Task> canceller) {
        this.canceller = canceller;
    }

    // ---- On a worker.

    @Override
    public void run(Worker worker, Runnable entry) {
        TaskWorkerState state = TaskWorkerState.of(worker);
        if (!(entry instanceof Task task)) {
            runOnWorker(state, entry, entry, null, recorder.statistics.originOf(entry), state.queuedAt);
        } else if (!task.contested) {
            Runnable given = (Runnable) task.work;
            runOnWorker(
                    state,
                    given,
                    task.wrapper != null ? task.wrapper : given,
                    task.context,
                    task.name,
                    task.submittedAt);
        } else if (tryStart(state, task)) {
            runContested(state, task);
        } else {
            state.setTask(null);
            state.paused = true;
        }
    }

    /** Nobody else can end this task now that it has left the queue, so its outcome needs no CAS. */
    private void runOnWorker(
            TaskWorkerState state, Runnable given, Runnable body, @Nullable Object context, int name, long queuedAt) {
        Outcome outcome = Outcome.FAILED;
        state.begin(name);
        try {
            before(state, given);
            try {
                runInContext(body, context);
                outcome = outcomeOfReturned(given, state);
            } catch (Throwable failure) {
                after(given, failure);
                throw failure;
            }
            after(given, null);
        } finally {
            recorder.recordRun(state, given, name, queuedAt, outcome);
        }
    }

    private boolean tryStart(TaskWorkerState state, Task task) {
        task.forgetSlot();
        if (task.scheduled) {
            awaitTime(task.submittedAt);
            state.paused = true;
        }
        if (task.deadlines != null && task.deadlines.waitedTooLong(task)) {
            recorder.end(task, Outcome.EXPIRED);
            return false;
        }
        state.setTask(task);
        return task.tryStartOn(state);
    }

    /** For {@link Firings#LEAD_NANOS} at most, which is less than the shortest sleep. */
    private static void awaitTime(long due) {
        while (System.nanoTime() - due < 0) {
            Thread.onSpinWait();
        }
    }

    private void runContested(TaskWorkerState state, Task task) {
        Runnable given = task.given();
        state.begin(task.name);
        try {
            try {
                Consumer<Task> cancel = canceller;
                if (cancel != null) {
                    cancel.accept(task);
                }
                before(state, given);
            } catch (Throwable failure) {
                conclude(task, failure);
                throw failure;
            }
            if (task.deadlines != null && !task.deadlines.startRunAlarm()) {
                log.threadFailed(null);
            }
            try {
                perform(task);
            } catch (Throwable failure) {
                after(given, failure);
                throw failure;
            }
            after(given, null);
        } finally {
            state.setTask(null);
            recorder.recordRun(state, given, task.name, task.submittedAt, null);
        }
    }

    private void before(TaskWorkerState state, Runnable given) {
        Thread thread = state.thread();
        hooks.beforeExecute(thread, given);
        listeners.beforeExecute(thread, given);
    }

    private void after(Runnable given, @Nullable Throwable thrown) {
        listeners.afterExecute(given, thrown);
        hooks.afterExecute(given, thrown);
    }

    // ---- On a caller.

    /** Runs an entry that is not queued, unless it has ended. */
    void runOnCaller(Runnable entry) {
        if (!(entry instanceof Task task) || task.tryStartOnCaller()) {
            runStartedOnCaller(entry);
        }
    }

    /** The caller may be a worker, whose own task has not failed if this one says that it has. */
    void runStartedOnCaller(Runnable entry) {
        TaskWorkerState caller = currentWorker();
        boolean markedFailed = caller != null && caller.markedFailed;
        try {
            if (entry instanceof Task task) {
                perform(task);
            } else {
                runInContext(entry, null);
            }
        } finally {
            if (caller != null) {
                caller.markedFailed = markedFailed;
            }
            if (!(entry instanceof Task)) {
                recorder.count(entry, Outcome.CALLER_RAN);
            }
        }
    }

    /** Only a thread that is no worker needs memory to find that out. */
    private static @Nullable TaskWorkerState currentWorker() {
        try {
            return TaskWorkerState.current();
        } catch (OutOfMemoryError noWorker) {
            return null;
        }
    }

    // ---- On either.

    private void runInContext(Runnable body, @Nullable Object context) {
        Object previous = restore(context);
        try {
            body.run();
        } finally {
            reset(previous);
        }
    }

    private @Nullable Object restore(@Nullable Object context) {
        return carrier == null ? null : carrier.restore(context);
    }

    private void reset(@Nullable Object previous) {
        if (carrier != null) {
            carrier.reset(previous);
        }
    }

    /** Runs a started task. On return, in any way, it is counted and its future has been seen to. */
    private void perform(Task task) {
        try {
            Object previous = restore(task.context);
            try {
                if (task.future != null && task.wrapper == null) {
                    runFuture(task);
                } else if (task.outcome() != Outcome.CANCELLED) {
                    (task.wrapper != null ? task.wrapper : task.given()).run();
                }
            } finally {
                reset(previous);
            }
        } catch (Throwable thrown) {
            conclude(task, thrown);
            throw thrown;
        }
        conclude(task, null);
    }

    /** What a decorator wraps. The future ends in here, so that its callbacks run inside the decoration too. */
    void runFuture(Task task) {
        if (task.outcome() == null && task.hasStarted()) {
            try {
                task.result = Objects.requireNonNull(task.future).call(task.work);
            } catch (Throwable thrown) {
                task.failure = thrown;
            }
            finish(task);
        }
    }

    /** Finishes a task if its future has not: it has none, or a hook or a decorator has thrown or skipped the work. */
    private void conclude(Task task, @Nullable Throwable thrown) {
        if (task.isFinished()) {
            return;
        }
        try {
            if (task.outcome() == null) {
                task.failure = thrown != null || task.future == null ? thrown : errors.skipped(task);
            }
        } catch (OutOfMemoryError e) {
            task.failure = e;
        }
        finish(task);
        boolean cutShort = thrown != null || task.outcome() == Outcome.CANCELLED;
        if (cutShort && task.future == null && task.work instanceof Future<?> perhapsNeverRun) {
            perhapsNeverRun.cancel(false);
        }
    }

    private void finish(Task task) {
        if (task.tryFinish(task.failure != null ? Outcome.FAILED : outcomeOfReturned(task.given(), task.worker()))) {
            recorder.recordFinished(task);
        }
    }

    /** Someone else's {@code FutureTask} returns normally whatever happened, and so does a task marked as failed. */
    private static Outcome outcomeOfReturned(Runnable given, @Nullable TaskWorkerState worker) {
        if (worker != null && worker.markedFailed) {
            return Outcome.FAILED;
        }
        return given instanceof FutureTask<?> future && future.isDone() ? outcomeOf(future) : Outcome.SUCCEEDED;
    }

    private static Outcome outcomeOf(Future<?> done) {
        try {
            done.get();
            return Outcome.SUCCEEDED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Outcome.SUCCEEDED;
        } catch (Throwable failure) {
            return done.isCancelled() ? Outcome.CANCELLED : Outcome.FAILED;
        }
    }

    // ---- The rest of what the engine asks.

    @Override
    public WorkerState newState(Worker worker) {
        return new TaskWorkerState(worker, recorder.statistics.newRecorder());
    }

    /** An application's handler is not called this early, since it may wait for the pool. */
    @Override
    public boolean tryLogUncaught(Throwable failure) {
        Thread self = Thread.currentThread();
        boolean ours = self.getUncaughtExceptionHandler() == log && Thread.getDefaultUncaughtExceptionHandler() == null;
        if (ours) {
            log.uncaughtException(self, failure);
        }
        return ours;
    }

    @Override
    public void workerEnded(Worker worker) {
        TaskWorkerState.of(worker).recorder.close();
    }

    @Override
    public boolean growsOnDequeue() {
        return true;
    }

    @Override
    public boolean survivesStartFailure() {
        return true;
    }

    @Override
    public void startFailed(Throwable cause) {
        log.threadFailed(cause);
    }

    @Override
    public void terminated() {
        try {
            recorder.terminated();
        } finally {
            hooks.terminated();
        }
    }
}
