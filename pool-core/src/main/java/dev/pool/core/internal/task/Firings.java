package dev.pool.core.internal.task;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunState;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way into a built pool for work that was accepted earlier: a scheduler's. It takes a submission in two halves. What
 * runs users' code is done when a job is scheduled, so that the rest can be done on the timer's thread.
 */
public final class Firings {
    /**
     * How long before its time a job fires. That is about what it takes to wake a worker, which would otherwise add to the
     * lateness of every run. A worker that is there sooner waits out the rest.
     */
    public static final long LEAD_NANOS = 50_000;

    private final Engine engine;
    private final TaskFactory factory;
    private final TaskRunner runner;
    private final Rejection rejection;
    private final OutcomeRecorder recorder;
    private final Statistics statistics;
    private final PoolLog log;
    private final String keyPrefix;

    public Firings(
            Engine engine,
            TaskFactory factory,
            TaskRunner runner,
            Rejection rejection,
            OutcomeRecorder recorder,
            PoolLog log,
            String keyPrefix) {
        this.engine = engine;
        this.factory = factory;
        this.runner = runner;
        this.rejection = rejection;
        this.recorder = recorder;
        this.statistics = recorder.statistics;
        this.log = log;
        this.keyPrefix = keyPrefix;
    }

    // ---- When a job is scheduled.

    /** Returns the number of the job's name. */
    public int check(TaskOptions options, Object work) {
        if (options.key() != null || options.priority() != 0) {
            throw new IllegalArgumentException(log.subject + " cannot schedule a task with a "
                    + (options.key() != null ? "key" : "priority")
                    + ": scheduled tasks start in the order of their times. Leave it out.");
        }
        return factory.nameOf(options, work);
    }

    public @Nullable Object capture() {
        return factory.capture();
    }

    public boolean wraps() {
        return factory.wraps();
    }

    /** The body must call {@link #runWork}. */
    public Runnable wrap(Runnable body, boolean traced) {
        return factory.wrap(body, traced);
    }

    /** Throws, unless the user's handler takes the job. No policy applies, since none could keep to the job's time. */
    public void reject(Runnable job, TaskOptions options, int name, String reason) {
        endUnfired(job, name, Outcome.REJECTED);
        rejection.rejectJob(job, log.subject + " rejected " + TaskErrors.describe(options.name()) + ": " + reason);
    }

    // ---- When it fires.

    public Task newTask(
            TaskOptions options,
            int name,
            Callable<?> work,
            TaskFuture<?> future,
            @Nullable Object context,
            @Nullable Runnable wrapper,
            long due) {
        Task task = factory.newTask(options, name, work, future, context, due);
        task.wrapper = wrapper;
        task.scheduled = true;
        return task;
    }

    /** Queues a task whatever the capacity, in a pool that is running. Changes nothing if it throws. */
    public void append(Task task) {
        TaskFuture<?> future = Objects.requireNonNull(task.future);
        future.bind(task);
        statistics.countSubmitted(task.name);
        try {
            engine.backlog.append(task);
        } catch (OutOfMemoryError e) {
            statistics.countSubmitted(task.name, -1);
            future.bind(null);
            throw e;
        }
    }

    /** Follows {@link #append}, outside any lock. It starts no thread itself, since a thread factory is the user's code. */
    public void signal(Task task) {
        engine.backlog.signal();
        engine.workers.startSoonIfWanted();
        if (task.deadlines != null) {
            // Whoever gives a scheduler a queue-timeout would rather skip a run than have it late.
            task.deadlines.noteReader(task);
            task.deadlines.startQueueAlarm(task);
        }
    }

    /** Runs the work of the task that a future is tied to, if that has started and not ended. */
    public void runWork(TaskFuture<?> future) {
        Task task = future.bound();
        if (task != null) {
            runner.runFuture(task);
        }
    }

    public static Object workOf(Task task) {
        return task.work;
    }

    /** The task's future must be done. */
    public static Outcome outcomeOf(Task task) {
        return Objects.requireNonNull(task.outcome());
    }

    public boolean isStopped() {
        return engine.runState().compareTo(RunState.STOP) >= 0;
    }

    // ---- When it ends without firing.

    public void endUnfired(Runnable job, int name, Outcome outcome) {
        countUnfired(name, outcome, 1);
        recorder.listeners.taskEnded(job, outcome);
    }

    public void countUnfired(int name, Outcome outcome, long jobs) {
        statistics.countSubmitted(name, jobs);
        statistics.count(name, outcome, jobs);
    }

    public void tellCancelled(Runnable job) {
        recorder.listeners.taskEnded(job, Outcome.CANCELLED);
    }

    /** For counts that are kept elsewhere until somebody asks. */
    public void beforeCountsAreRead(Runnable report) {
        statistics.beforeReading(report);
    }

    // ---- Words. Those that log never throw.

    public String subject() {
        return log.subject;
    }

    public String keyPrefix() {
        return keyPrefix;
    }

    public String text(int name) {
        return statistics.text(name);
    }

    public Consumer<String> guarded(Consumer<String> observer) {
        return recorder.guarded(observer);
    }

    public void logNoTimer() {
        log.threadFailed(null);
    }

    public void logExpired(Throwable expiry) {
        try {
            log.dropped.warn(() -> expiry.getMessage() + " The task stays scheduled.", null);
        } catch (OutOfMemoryError unloggable) {
            // The job matters more than the warning.
        }
    }

    /** Each one is logged, however many there are: a job ends only once, and nothing else says that it has. */
    public void logEnded(TaskOptions options, Throwable failure) {
        try {
            String name = options.name();
            log.always(
                    () -> log.subject + " will not run " + (name == null ? "a periodic task" : SettingText.quote(name))
                            + " again, since it threw. Catch the exception in the task to keep it scheduled.",
                    failure instanceof CompletionException ? failure.getCause() : failure);
        } catch (OutOfMemoryError unloggable) {
            // Its future and its row still tell.
        }
    }
}
