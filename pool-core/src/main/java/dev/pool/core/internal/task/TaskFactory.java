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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns what a user submits into an entry. */
public final class TaskFactory {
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
        this.takesBare = engine.backlog.takesBareEntries() && !Agents.PRESENT;
    }

    public void setDecorator(@Nullable UnaryOperator<Runnable> decorator) {
        this.decorator = decorator;
    }

    public void setDraining(boolean draining) {
        this.draining = draining;
    }

    /** The {@code Runnable} itself if the pool has nothing to keep beside it, which saves an object. */
    Runnable entryFor(TaskOptions options, Runnable given, long now) {
        Object context = capture();
        if (options == TaskOptions.NONE && context == null && mayStayBare(given)) {
            return given;
        }
        return newTask(options, given, null, context, now);
    }

    /**
     * For a future, diagnosis wants its submitter and the statistics its outcome. A user's queue may depend on its class,
     * though. These are tests of classes, which cost far less than one of an interface.
     */
    private boolean mayStayBare(Runnable given) {
        boolean watched = given instanceof TaskFuture
                || given instanceof Task
                || ((given instanceof FutureTask || given instanceof ForkJoinTask) && queueType != QueueType.CUSTOM);
        return takesBare
                && !watched
                && decorator == null
                && !draining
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
        return (byte) (parent == null ? 1 : parent.depth + 1);
    }

    /** Lets the decorator and then the agents wrap the task, if there are any. Runs users' code. */
    @SuppressWarnings("UnnecessaryMethodReference")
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
