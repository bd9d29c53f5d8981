package dev.pool.core;

import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Statistics;
import java.util.Objects;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns what a user submits into an entry, and counts it as submitted. From then on it must get an outcome. */
final class Intake {
    /** Whether users' code gets hold of every task: through a decorator, or in a queue of its own. */
    final boolean exposesTasks;

    private final BuiltPool pool;
    private final Engine engine;
    private final Statistics statistics;
    private final @Nullable UnaryOperator<Runnable> decorator;
    private final QueueType queueType;
    private final boolean mayStayBare;

    Intake(BuiltPool pool, @Nullable UnaryOperator<Runnable> decorator) {
        this.pool = pool;
        this.engine = pool.engine;
        this.statistics = pool.ledger.statistics;
        this.decorator = decorator;
        this.queueType = engine.settings().queueType();
        this.exposesTasks = decorator != null || queueType == QueueType.CUSTOM;
        this.mayStayBare = decorator == null && engine.backlog.takesBareEntries();
    }

    /** The {@code Runnable} itself if the pool has nothing to keep beside it, which saves an object. */
    Runnable entryFor(TaskOptions options, Runnable given, long now) {
        Limits limits = engine.limits;
        boolean untimed = (limits.queueTimeoutNanos() | limits.runTimeoutNanos()) == 0;
        if (mayStayBare && options == TaskOptions.NONE && untimed && !needsWatching(given)) {
            statistics.countSubmitted(Statistics.UNNAMED);
            return given;
        }
        if (given instanceof TaskFuture<?> future) {
            Task handedBack = future.handedBack();
            if (handedBack != null) {
                Task again = newTask(
                        options == TaskOptions.NONE ? inherited(handedBack) : options, handedBack.work, future, now);
                if (!future.tryRebind(handedBack, again)) {
                    pool.end(again, Outcome.REJECTED); // Someone else has claimed the future; workers skip this.
                }
                return decorated(again);
            }
        }
        return decorated(newTask(options, given, null, now));
    }

    /** A priority ranks a task within one queue and may be let go. A key is a promise, and is kept or refused. */
    private TaskOptions inherited(Task handedBack) {
        return queueType == QueueType.PRIORITY ? handedBack.options : handedBack.options.withPriority(0);
    }

    /**
     * For a future, diagnosis wants its submitter and the statistics its outcome. A user's queue may depend on its
     * class, though. These are tests of classes, which cost far less than one of an interface.
     */
    private boolean needsWatching(Runnable given) {
        return given instanceof TaskFuture
                || given instanceof Task
                || ((given instanceof FutureTask || given instanceof ForkJoinTask) && queueType != QueueType.CUSTOM);
    }

    Task taskFor(TaskOptions options, Object work, TaskFuture<?> future, long now) {
        Task task = newTask(options, work, future, now);
        future.bind(task);
        return decorated(task);
    }

    void check(TaskOptions options) {
        if (options.priority != 0 && queueType != QueueType.PRIORITY) {
            throw unfit("priority " + options.priority, QueueType.PRIORITY);
        }
        if (options.key != null) {
            if (queueType != QueueType.FIFO) {
                throw unfit("a key", QueueType.FIFO);
            }
            pool.rejection.requireOrderKept();
        }
    }

    private Task newTask(TaskOptions options, Object work, @Nullable TaskFuture<?> future, long now) {
        check(options);
        // Someone else's future never expires, since we could not end it.
        Deadlines deadlines = Deadlines.of(options, engine.limits);
        if (deadlines != null && future == null && work instanceof Future) {
            deadlines = null;
        }
        int name = options.name == null ? Statistics.UNNAMED : statistics.number(options.name);
        Task task = new Task(pool, options, name, now, deadlines, work, future);
        statistics.countSubmitted(name);
        return task;
    }

    private IllegalArgumentException unfit(String what, QueueType needed) {
        return new IllegalArgumentException(pool.ledger.alerts.subject + " cannot take a task with " + what
                + ": its queue-type is " + SettingText.of(queueType) + ". Set " + pool.keyPrefix + "queue-type to "
                + SettingText.of(needed) + ".");
    }

    private Task decorated(Task task) {
        if (decorator != null) {
            try {
                task.decorated = Objects.requireNonNull(decorator.apply(task::runWork), "The decorator returned null");
            } catch (Throwable failure) {
                pool.end(task, Outcome.REJECTED);
                throw failure;
            }
        }
        return task;
    }
}
