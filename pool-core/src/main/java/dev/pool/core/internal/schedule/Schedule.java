package dev.pool.core.internal.schedule;

import dev.pool.core.TaskOptions;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.schedule.JobStripe.Verdict;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.internal.task.Firings;
import dev.pool.core.internal.task.Task;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler has beyond a pool: each way for a job to come in, and what becomes of the jobs at shutdown.
 *
 * <pre>
 *   schedule ──▶ JobStripe ──an alarm rings──▶ the engine's backlog ──▶ a worker
 *                    ▲                                                      │
 *                    └────────────────── a periodic job ────────────────────┘
 * </pre>
 *
 * <p>A job is counted as submitted when it fires, or else together with its outcome. So a scheduler whose jobs are all
 * pending is idle, and a task's wait is its lateness.
 */
public final class Schedule {
    private final Engine engine;
    private final Firings firings;
    private final PendingJobs pending;

    /** By the names of the statistics, of which there is a bounded number. */
    private final Map<String, JobRecord> records = new ConcurrentSkipListMap<>();

    /** Whoever adds one then reads the records, and whoever adds to those then reads these, so none misses a name. */
    private final List<Consumer<String>> observers = new CopyOnWriteArrayList<>();

    public Schedule(Engine engine, Firings firings) {
        this.engine = engine;
        this.firings = firings;
        this.pending = new PendingJobs(engine, firings);
        firings.beforeCountsAreRead(pending::reportCancellations);
        engine.workers.keepOneWhile(() -> pending.size() > 0);
    }

    // ---- In.

    public ScheduledFuture<?> once(TaskOptions options, Runnable work, long delay) {
        return once(options, work, false, delay);
    }

    public <V extends @Nullable Object> ScheduledFuture<V> once(TaskOptions options, Callable<V> work, long delay) {
        return once(options, work, true, delay);
    }

    private <V extends @Nullable Object> Job<V> once(TaskOptions options, Object work, boolean yields, long delay) {
        Objects.requireNonNull(work, "task");
        int name = firings.check(options, work);
        long now = System.nanoTime();
        Job<V> job =
                new DelayedJob<>(pending.stripeOfCurrentThread(), options, name, work, yields, Alarm.dueIn(now, delay));
        job.wrap(true);
        accept(job, now);
        return job;
    }

    public ScheduledFuture<?> atFixedRate(TaskOptions options, Runnable work, long delay, long period) {
        return periodic(options, work, delay, new PeriodicJob.Timing(positive("period", period), 0, null));
    }

    public ScheduledFuture<?> withFixedDelay(TaskOptions options, Runnable work, long delay, long between) {
        return periodic(options, work, delay, new PeriodicJob.Timing(0, positive("delay", between), null));
    }

    /** The job keeps its room from one run to the next, so a full scheduler cannot end it. */
    public ScheduledFuture<?> recurring(TaskOptions options, Runnable work, long delay, Recurrence recurrence) {
        return periodic(options, work, delay, new PeriodicJob.Timing(0, 0, recurrence));
    }

    private long positive(String what, long nanos) {
        if (nanos <= 0) {
            throw new IllegalArgumentException(firings.subject() + " cannot repeat a task with a " + what + " of "
                    + SettingText.of(Duration.ofNanos(nanos)) + ". Use one above zero.");
        }
        return nanos;
    }

    private Job<?> periodic(TaskOptions options, Runnable work, long delay, PeriodicJob.Timing timing) {
        Objects.requireNonNull(work, "task");
        int name = firings.check(options, work);
        JobRecord record = recordOf(firings.text(name));
        long now = System.nanoTime();
        PeriodicJob job = new PeriodicJob(
                pending.stripeOfCurrentThread(), options, name, work, Alarm.dueIn(now, delay), timing, record);
        job.wrap(false);
        try {
            if (name != Statistics.UNNAMED) {
                record.add(job);
            }
            accept(job, now);
        } finally {
            if (job.state() == Job.RELEASED) {
                record.remove(job);
            }
        }
        return job;
    }

    private JobRecord recordOf(String name) {
        if (!records.containsKey(name) && records.putIfAbsent(name, new JobRecord(name)) == null) {
            observers.forEach(observer -> observer.accept(name));
        }
        return Objects.requireNonNull(records.get(name));
    }

    /** If this throws, the job will not run. */
    private void accept(Job<?> job, long now) {
        boolean due = job.due == now;
        Verdict verdict;
        try {
            verdict = pending.add(job, now);
        } catch (OutOfMemoryError e) {
            job.moveTo(Job.RELEASED);
            throw e;
        }
        if (verdict != Verdict.ADDED) {
            job.moveTo(Job.RELEASED);
            firings.reject(job, job.options, job.name, reason(verdict));
            return;
        }
        if (due) {
            fireNow(job);
        }
        if (due || engine.workerCount() == 0) {
            engine.workers.startOneIfWanted();
        }
    }

    private void fireNow(Job<?> job) {
        try {
            job.fire();
        } catch (OutOfMemoryError e) {
            if (job.stripe.tryReleasePending(job)) {
                throw e;
            }
        }
    }

    private String reason(Verdict verdict) {
        return switch (verdict) {
            case CLOSED -> "it has been shut down.";
            case NO_TIMER -> "it could not start the timer's thread.";
            case FULL, ADDED ->
                "it holds as many timers and waiting tasks as it may ("
                        + engine.settings().queueCapacity() + "). Raise " + firings.keyPrefix()
                        + "queue-capacity, or cancel the timers that are no longer needed.";
        };
    }

    /** Holds timers back, or fires those that have come due while they were held. */
    public void setPause(Pause pause) {
        pending.setPause(pause).forEach(Job::fire);
    }

    // ---- Out. Each of these comes before the engine's own shutdown.

    /** Fires the jobs that are due, unless paused, and cancels the rest. A periodic job that has fired ends with its run. */
    public void shutdown() {
        for (Job<?> job : pending.close()) {
            job.fire();
            cancelIfPending(job);
        }
    }

    public void cancelPending() {
        pending.close().forEach(Schedule::cancelIfPending);
    }

    /** Cancels the task if it is a job of this scheduler that has yet to fire, and says whether it did. */
    public boolean remove(Runnable task) {
        return task instanceof Job<?> job && job.firings() == firings && cancelIfPending(job);
    }

    /** The timer may have just fired it. */
    private static boolean cancelIfPending(Job<?> job) {
        boolean cancelled = job.stripe.tryCancelPending(job);
        if (cancelled) {
            job.afterCancel();
        }
        return cancelled;
    }

    /** Returns the pending jobs, which will never fire. Their futures stay open. */
    public List<Runnable> releasePending() {
        List<Runnable> released = new ArrayList<>();
        for (Job<?> job : pending.close()) {
            if (job.stripe.tryReleasePending(job)) {
                firings.endUnfired(job, job.name, Outcome.ABANDONED);
                released.add(job);
            }
        }
        return released;
    }

    /** Returns what the user knows an abandoned entry as, which for a firing is its job. */
    public static Runnable handBack(Runnable entry) {
        Object work = entry instanceof Task task ? Firings.workOf(task) : null;
        if (work instanceof PeriodicJob.Run run) {
            run.job().stripe.tryEndFired(run.job(), Job.RELEASED);
            return run.job();
        }
        return work instanceof DelayedJob<?> job ? job : Task.given(entry);
    }

    // ---- Looking.

    public int size() {
        return pending.size();
    }

    /** Reports the name of each row, those so far and those to come, perhaps twice. */
    public void onJobName(Consumer<String> observer) {
        Consumer<String> guarded = firings.guarded(observer);
        observers.add(guarded);
        records.keySet().forEach(guarded);
    }

    public @Nullable JobStats job(String name) {
        JobRecord record = records.get(name);
        return record == null ? null : record.read();
    }

    public List<JobStats> jobs() {
        return records.values().stream().map(JobRecord::read).toList();
    }
}
