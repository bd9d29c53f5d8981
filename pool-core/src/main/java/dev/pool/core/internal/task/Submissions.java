package dev.pool.core.internal.task;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.context.Handover;
import dev.pool.core.internal.engine.Admission;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Each way into a built pool: check the options, make an entry, admit it, and else apply the rejection policy. */
public final class Submissions {
    private final Engine engine;
    private final String name;
    private final Admission admission;
    private final QueueType queueType;
    private final TaskFactory factory;
    private final TaskRunner runner;
    private final Rejection rejection;
    private final OutcomeRecorder recorder;
    private final TaskErrors errors;
    private final PoolLog log;

    /** Whether every task runs on its caller. */
    private final boolean inline;

    public Submissions(
            Engine engine,
            TaskFactory factory,
            TaskRunner runner,
            Rejection rejection,
            OutcomeRecorder recorder,
            TaskErrors errors,
            PoolLog log,
            boolean inline) {
        this.engine = engine;
        this.name = engine.settings().name();
        this.admission = engine.admission;
        this.queueType = engine.settings().queueType();
        this.factory = factory;
        this.runner = runner;
        this.rejection = rejection;
        this.recorder = recorder;
        this.errors = errors;
        this.log = log;
        this.inline = inline;
    }

    public void execute(TaskOptions options, Runnable task) {
        Handover handover = handoverFor(options);
        if (handover != null) {
            executeHandedOver(handover, task);
            return;
        }
        long now = System.nanoTime();
        admit(entryFor(options, task, now), now);
    }

    public <V extends @Nullable Object> TaskFuture<V> submit(TaskOptions options, Object work, TaskFuture<V> future) {
        Objects.requireNonNull(work, "task");
        Handover handover = handoverFor(options);
        if (handover != null) {
            handover.submit(future, () -> admitFuture(handover.options, work, future));
        } else {
            admitFuture(options, work, future);
        }
        return future;
    }

    private void admitFuture(TaskOptions options, Object work, TaskFuture<?> future) {
        check(options);
        long now = System.nanoTime();
        Task task = factory.taskFor(options, work, future, now);
        future.bind(task);
        recorder.countSubmitted(task);
        admit(wrapped(task), now);
    }

    private @Nullable Handover handoverFor(TaskOptions options) {
        return options == TaskOptions.NONE ? Handover.offeredTo(name) : null;
    }

    /**
     * The wrapper that calls {@code execute} may count on its task to run, so the pool's queue timeout leaves it alone. If
     * anything else may end the task, it gets a future, through which the caller hears of that.
     */
    private void executeHandedOver(Handover handover, Runnable task) {
        TaskOptions given = handover.options;
        TaskOptions options = given.queueTimeout() != null ? given : given.withQueueTimeout(Duration.ZERO);
        RejectionPolicy policy = engine.settings().rejectionPolicy();
        if (given.queueTimeout() != null
                || given.runTimeout() != null
                || engine.limits().runTimeoutNanos() != 0
                || policy == RejectionPolicy.DISCARD
                || policy == RejectionPolicy.DISCARD_OLDEST) {
            TaskFuture<?> future = TaskFuture.ofRunnable(null, false);
            handover.submit(future, () -> admitFuture(options, task, future));
        } else {
            handover.submit(null, () -> execute(options, task));
        }
    }

    /** Queues a task as an offer to the queue itself does: it starts no thread for it, and applies no policy. */
    public boolean offer(Runnable task, long nanos, boolean orThrow) throws InterruptedException {
        long now = System.nanoTime();
        Runnable entry = entryFor(TaskOptions.NONE, Objects.requireNonNull(task), now);
        Admission.Verdict verdict;
        try {
            verdict = admission.enqueue(entry, now);
            if (verdict == Admission.Verdict.FULL && nanos > 0) {
                verdict = admission.awaitRoom(entry, now, nanos, true);
            }
        } catch (Throwable failure) {
            rejection.refuse(entry);
            throw failure;
        }
        if (verdict == Admission.Verdict.ADMITTED) {
            startQueueAlarm(entry);
            return true;
        }
        if (orThrow) {
            throw rejection.reject(entry, verdict, "");
        }
        rejection.refuse(entry);
        return false;
    }

    /** Throws unless the pool can honour the options. Once it has been asked about a key, it keeps order possible. */
    public void check(TaskOptions options) {
        if (options.priority() != 0 && queueType != QueueType.PRIORITY) {
            throw wrongQueue("priority " + options.priority(), QueueType.PRIORITY);
        }
        if (options.key() != null) {
            if (queueType != QueueType.FIFO) {
                throw wrongQueue("a key", QueueType.FIFO);
            }
            rejection.requireOrderKept();
        }
    }

    private IllegalArgumentException wrongQueue(String what, QueueType needed) {
        return errors.unfit(
                what, "its queue-type is " + SettingText.of(queueType), "queue-type to " + SettingText.of(needed));
    }

    private Runnable entryFor(TaskOptions options, Runnable task, long now) {
        HandlerCall call = options == TaskOptions.NONE ? rejection.callHolding(task) : null;
        Task handedBack = task instanceof TaskFuture<?> future ? future.handedBack() : null;
        if (call != null || handedBack != null) {
            return entryAgain(options, task, call, handedBack, now);
        }
        check(options);
        Runnable entry = factory.entryFor(options, task, now);
        recorder.countSubmitted(entry);
        return wrapped(entry);
    }

    /** A task that comes back, from a rejection handler or from {@code shutdownNow}, keeps its options and its future. */
    private Runnable entryAgain(
            TaskOptions given, Runnable task, @Nullable HandlerCall call, @Nullable Task handedBack, long now) {
        Runnable earlier = call != null ? call.rejected : handedBack;
        TaskOptions options =
                given == TaskOptions.NONE && earlier instanceof Task known ? factory.inherited(known.options) : given;
        check(options);
        Runnable entry = handedBack == null
                ? factory.entryFor(options, task, now)
                : factory.taskFor(options, handedBack.work, (TaskFuture<?>) task, now);
        if (call == null) {
            recorder.countSubmitted(entry);
        } else {
            call.resubmitted = entry;
        }
        if (handedBack != null && !((TaskFuture<?>) task).tryRebind(handedBack, (Task) entry)) {
            recorder.end(entry, Outcome.REJECTED); // Someone else has claimed the future. Workers skip this task.
        }
        return wrapped(entry);
    }

    private Runnable wrapped(Runnable entry) {
        if (entry instanceof Task task) {
            try {
                factory.wrap(task);
            } catch (Throwable fromDecorator) {
                rejection.refuse(task);
                throw fromDecorator;
            }
        }
        return entry;
    }

    private void admit(Runnable entry, long now) {
        if (entry instanceof Task task && factory.isRunaway(task)) {
            throw rejection.rejectFollowUp(entry, TaskFactory.FOLLOW_UP_DEPTH);
        }
        if (inline && engine.runState() == RunState.RUNNING) {
            runner.runOnCaller(entry);
            return;
        }
        Admission.Verdict verdict = rejection.tryAdmit(entry, now);
        if (verdict == Admission.Verdict.ADMITTED || rejection.applyPolicy(entry, now, verdict)) {
            startQueueAlarm(entry);
        }
    }

    private void startQueueAlarm(Runnable entry) {
        if (entry instanceof Task task && task.deadlines != null && !task.deadlines.startQueueAlarm(task)) {
            log.threadFailed(null);
        }
    }
}
