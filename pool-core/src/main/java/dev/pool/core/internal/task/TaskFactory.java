package dev.pool.core.internal.task;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.context.Agents;
import dev.pool.core.internal.context.ContextCarrier;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.settings.QueueType;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns what a user submits into an entry. */
public final class TaskFactory {
    /** While a pool drains, how long a chain of tasks may always be in which each submits the next. */
    public static final int FOLLOW_UP_DEPTH = 16;

    /** For how long a chain may be any length, since quick stages and coroutines pass that depth in no time. */
    private static final long ANY_DEPTH_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

    private final Engine engine;
    private final Task.Owner owner;
    private final TaskRunner runner;
    private final Timeouts timeouts;
    private final Statistics statistics;
    private final @Nullable ContextCarrier carrier;
    private final QueueType queueType;
    private final boolean takesBare;

    private volatile @Nullable UnaryOperator<Runnable> decorator;

    /** While set, each task is given its {@link Task#depth}. */
    private volatile boolean draining;

    private volatile long drainingSince;

    public TaskFactory(
            Engine engine,
            TaskControls owner,
            TaskRunner runner,
            Timeouts timeouts,
            Statistics statistics,
            @Nullable ContextCarrier carrier) {
        this.engine = engine;
        this.owner = owner;
        this.runner = runner;
        this.timeouts = timeouts;
        this.statistics = statistics;
        this.carrier = carrier;
        this.queueType = engine.settings().queueType();
        this.takesBare = engine.backlog.takesBareEntries() && (!Agents.PRESENT || queueType == QueueType.CUSTOM);
    }

    public void setDecorator(@Nullable UnaryOperator<Runnable> decorator) {
        this.decorator = decorator;
    }

    public void setDraining(boolean draining) {
        if (draining && !this.draining) {
            drainingSince = System.nanoTime();
        }
        this.draining = draining;
    }

    /** Whether the task belongs to a chain that seems to go on for ever, and would hold up a drain. */
    boolean isRunaway(Task task) {
        return task.depth > FOLLOW_UP_DEPTH && task.submittedAt - drainingSince > ANY_DEPTH_NANOS;
    }

    /** The {@code Runnable} itself if the pool has nothing to keep beside it, which saves an object. */
    Runnable entryFor(TaskOptions options, Runnable given, long now) {
        Object context = capture();
        if (options == TaskOptions.NONE && context == null && mayStayBare(given)) {
            return Agents.PRESENT ? Agents.capture(given) : given;
        }
        return newTask(options, given, null, context, now);
    }

    /**
     * For a future, diagnosis wants its submitter and the statistics its outcome, and a drain wants each task's depth. A
     * user's queue may depend on the task's class, though. These are tests of classes, which cost far less than one of an
     * interface.
     */
    private boolean mayStayBare(Runnable given) {
        boolean ours = given instanceof TaskFuture || given instanceof Task;
        boolean worthWatching = given instanceof FutureTask || given instanceof ForkJoinTask || draining;
        return takesBare
                && !ours
                && (!worthWatching || queueType == QueueType.CUSTOM)
                && decorator == null
                && engine.limits().runTimeoutNanos() == 0;
    }

    Task taskFor(TaskOptions options, Object work, TaskFuture<?> future, long now) {
        return newTask(options, work, future, capture(), now);
    }

    /** A priority ranks a task within one queue and may be let go. A key is a promise, and is kept or refused. */
    TaskOptions inherited(TaskOptions earlier) {
        return queueType == QueueType.PRIORITY || earlier.priority() == 0 ? earlier : earlier.withPriority(0);
    }

    @Nullable
    Object capture() {
        return carrier == null ? null : carrier.capture();
    }

    int nameOf(TaskOptions options, Object work) {
        String name = options.name();
        return name == null ? statistics.originOf(work) : statistics.number(name);
    }

    private Task newTask(
            TaskOptions options, Object work, @Nullable TaskFuture<?> future, @Nullable Object context, long now) {
        return newTask(options, nameOf(options, work), work, future, context, now);
    }

    Task newTask(
            TaskOptions options,
            int name,
            Object work,
            @Nullable TaskFuture<?> future,
            @Nullable Object context,
            long now) {
        Task task = new Task(owner, options, name, now, work, future);
        task.context = context;
        task.deadlines = timeouts.deadlinesFor(task);
        task.depth = draining ? depthOfFollowUp() : 0;
        task.contested = future != null
                || task.deadlines != null
                || task.depth != 0
                || options.isEndless()
                || queueType == QueueType.CUSTOM
                || work instanceof Future;
        return task;
    }

    private static byte depthOfFollowUp() {
        TaskWorkerState submitter = TaskWorkerState.current();
        Task parent = submitter == null ? null : submitter.task();
        return (byte) (parent == null ? 1 : Math.min(parent.depth, FOLLOW_UP_DEPTH) + 1);
    }

    /** Lets the decorator and then the agents wrap the task, if there are any. Runs users' code. */
    void wrap(Task task) {
        if (wraps()) {
            TaskFuture<?> future = task.future;
            task.wrapper = wrap(
                    future == null ? task.given() : new DecoratedFuture<>(future, () -> runner.runFuture(task)), true);
        }
    }

    boolean wraps() {
        return decorator != null || Agents.PRESENT;
    }

    @SuppressWarnings("UnnecessaryMethodReference")
    Runnable wrap(Runnable body, boolean traced) {
        UnaryOperator<Runnable> decoration = decorator;
        Runnable decorated = decoration == null
                ? body
                : Objects.requireNonNull(decoration.apply(body), "The decorator returned null");
        // An agent gets a fresh object, since it may attach the context to it, and users submit one task many times.
        return Agents.PRESENT && traced ? Agents.capture(decorated::run) : decorated;
    }
}
