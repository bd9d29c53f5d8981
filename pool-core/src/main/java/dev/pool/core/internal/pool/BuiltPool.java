package dev.pool.core.internal.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Termination;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.internal.schedule.Schedule;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.task.Hooks;
import dev.pool.core.internal.task.OutcomeRecorder;
import dev.pool.core.internal.task.Rejection;
import dev.pool.core.internal.task.Submissions;
import dev.pool.core.internal.task.TaskControls;
import dev.pool.core.internal.task.TaskErrors;
import dev.pool.core.internal.task.TaskFactory;
import dev.pool.core.internal.task.TaskFuture;
import dev.pool.core.internal.task.TaskRunner;
import dev.pool.core.internal.task.Timeouts;
import dev.pool.core.internal.timer.Helpers;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The engine with every task accounted for. It puts the parts together, and hands each call to one of them. */
public final class BuiltPool implements Pool {
    /** How many callbacks of expired tasks may block before they delay the pool's other timeouts. */
    private static final int MOST_CALLBACK_THREADS = 32;

    public final Submissions submissions;

    private final Engine engine;
    private final OutcomeRecorder recorder;
    private final TaskControls controls;
    private final TaskFactory factory;
    private final Rejection rejection;
    private final Inspection inspection;
    private final Sizer sizer;
    private final QueueView queue;
    private final String keyPrefix;

    /** All of the builder's. */
    private final @Nullable UnaryOperator<Runnable> decorator;

    /** Null unless it is a scheduler. */
    private final @Nullable Schedule schedule;

    public BuiltPool(Hooks hooks, PoolDefinition definition) {
        PoolSettings settings = definition.settings();
        Executor callbacks = new Helpers("pool-callback-", MOST_CALLBACK_THREADS);
        PoolLog log = new PoolLog(settings.name(), callbacks);
        keyPrefix = definition.keyPrefix;
        engine = new Engine(settings, definition.newBacklog(settings), definition.newThreadFactory(settings, log));

        TaskErrors errors = new TaskErrors(engine, log.subject, keyPrefix);
        recorder = new OutcomeRecorder(definition.listeners, log, errors, callbacks);
        if (definition.namesByOrigin) {
            recorder.statistics.nameByOrigin();
        }
        TaskRunner runner = new TaskRunner(hooks, recorder, errors, log, definition.carrier);
        engine.runWith(runner);
        controls = new TaskControls(engine, recorder, runner);

        Timeouts timeouts = new Timeouts(engine, recorder, callbacks);
        factory = new TaskFactory(engine, controls, runner, timeouts, recorder.statistics, definition.carrier);
        decorator = definition.decorator;
        factory.setDecorator(decorator);
        rejection = new Rejection(engine, hooks, runner, recorder, errors, log);
        if (definition.handler != null) {
            rejection.setHandler(definition.handler);
        }
        submissions = new Submissions(engine, factory, runner, rejection, recorder, errors, log, definition.inline);
        inspection = new Inspection(engine, recorder.statistics);
        queue = new QueueView(engine, submissions, controls, recorder);
        schedule = definition.schedules
                ? new Schedule(engine, new Firings(engine, factory, runner, rejection, recorder, log, keyPrefix))
                : null;
        sizer = new Sizer(engine, recorder.statistics, inspection);
        sizer.followSettings();
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public BuiltPool built() {
        return this;
    }

    public boolean isScheduler() {
        return schedule != null;
    }

    public Schedule schedule() {
        return Objects.requireNonNull(schedule, "This pool is no scheduler.");
    }

    // ---- In.

    @Override
    public void accept(Runnable task) {
        submissions.execute(TaskOptions.NONE, task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return submissions.submit(TaskOptions.NONE, task, TaskFuture.ofRunnable(null, false));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submissions.submit(TaskOptions.NONE, task, TaskFuture.ofRunnable(result, false));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return submissions.submit(TaskOptions.NONE, task, TaskFuture.<T>ofCallable(false));
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return invokeAll(tasks, Waiters.FOREVER, NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return new Invocations<T>(submissions, tasks, unit.toNanos(timeout)).all();
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Waiters.FOREVER, NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError("There was no timeout", e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        boolean nested = engine.currentWorker() != null;
        if (nested) {
            engine.target.beginNestedWait();
        }
        try {
            return new Invocations<T>(submissions, tasks, unit.toNanos(timeout))
                    .any(engine.settings().name());
        } finally {
            if (nested) {
                engine.target.endNestedWait();
            }
        }
    }

    /** Throws {@code IllegalArgumentException} unless the pool can honour these. A key rules out caller-runs for good. */
    public void checkOptions(TaskOptions options) {
        submissions.check(options);
    }

    // ---- Out.

    @Override
    public boolean remove(Runnable task) {
        return (schedule != null && schedule.remove(task)) || queue.remove(task);
    }

    /** Our own futures leave the queue as they are cancelled, so this finds only other people's. */
    @Override
    public void purge() {
        controls.cancelQueued(task -> task instanceof Future<?> future && future.isCancelled(), Integer.MAX_VALUE);
    }

    @Override
    public List<Runnable> shutdownNow() {
        List<Runnable> pending = schedule == null ? List.of() : schedule.releasePending();
        List<Runnable> unstarted = new ArrayList<>(engine.backlog.size() + pending.size());
        stop(null, unstarted::add);
        unstarted.addAll(pending);
        return unstarted;
    }

    private void stop(@Nullable Worker spared, Consumer<Runnable> holder) {
        engine.termination.stop(spared, entry -> {
            if (recorder.end(entry, Outcome.ABANDONED)) {
                holder.accept(Schedule.handBack(entry));
            }
        });
    }

    /** The tasks are counted before the interrupt, which makes most running ones return at once. */
    public Map<String, Integer> shutdownNowAndCancel() {
        if (schedule != null) {
            schedule.cancelPending();
        }
        try (Termination.Hold hold = engine.termination.hold()) {
            engine.termination.beginStop();
            Map<String, Integer> left = unfinished();
            Worker caller = engine.currentWorker();
            controls.cancelRunningFutures(caller);
            stop(caller, TaskControls::cancelFuture);
            return left;
        }
    }

    /** Stops endless tasks, and from now on ends chains of follow-ups that go on for ever. All else goes on. */
    public void beginDrain() {
        factory.setDraining(true);
        controls.stopEndlessTasks();
    }

    public void endDrain() {
        factory.setDraining(false);
        controls.allowEndlessTasks();
    }

    // ---- Changes.

    public PoolSettings retune(UnaryOperator<PoolSettings> change) {
        PoolSettings settings = engine.retune(before -> {
            PoolSettings after = change.apply(before);
            rejection.checkChange(before, after);
            return after;
        });
        sizer.followSettings();
        return settings;
    }

    @Override
    public RejectedExecutionHandler handler() {
        return rejection.handler();
    }

    @Override
    public void setHandler(RejectedExecutionHandler handler) {
        rejection.setHandler(handler);
    }

    /** Replaces the decorator that goes inside the builder's, for tasks submitted from now on. */
    public void setInnerDecorator(@Nullable UnaryOperator<Runnable> inner) {
        UnaryOperator<Runnable> outer = decorator;
        if (inner == null || outer == null) {
            factory.setDecorator(inner == null ? outer : inner);
        } else {
            factory.setDecorator(task -> outer.apply(inner.apply(task)));
        }
    }

    // ---- Looking.

    @Override
    public BlockingQueue<Runnable> queue() {
        return queue;
    }

    /** What messages put before a setting's key. */
    public String keyPrefix() {
        return keyPrefix;
    }

    /** Reports each name in the statistics once: those so far now, and each later one on the thread that submits it. */
    public void onTaskName(Consumer<String> observer) {
        recorder.observeNames(observer);
    }

    /** The name under which a task without one is counted. */
    public String originOf(Object work) {
        return recorder.statistics.text(recorder.statistics.originOf(work));
    }

    public PoolSnapshot snapshot() {
        return inspection.snapshot(sizer::describe);
    }

    /** The first waiting tasks, roughly in the order in which they will start, with their waits up to {@code nanoTime}. */
    public List<QueuedTask> queuedTasks(int most, long nanoTime) {
        return inspection.queued(most, nanoTime);
    }

    public long submitted() {
        return recorder.statistics.submitted();
    }

    /** How many tasks of each name are queued or running, but for the caller's own, sorted by name. */
    public Map<String, Integer> unfinished() {
        return inspection.unfinished();
    }

    /** Whether, at some moment of the call, every task but the caller's own had ended and no other worker was busy. */
    public boolean isIdle() {
        return inspection.isIdle();
    }
}
