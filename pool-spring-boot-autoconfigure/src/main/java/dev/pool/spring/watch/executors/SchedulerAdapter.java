package dev.pool.spring.watch.executors;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.TaskStats;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A {@link ScheduledThreadPoolExecutor}, bare or inside one of Spring's schedulers. Only due jobs count as queued. */
final class SchedulerAdapter extends JdkPoolAdapter {
    /** A future's text ends with its task's: {@code com.example.Jobs.report}, a class and a hash, or the task's own. */
    private static final Pattern TASK =
            Pattern.compile(".*task = (?:DelegatingErrorHandlingRunnable for )*(.*?)]{1,2}", Pattern.DOTALL);

    private static final Pattern METHOD = Pattern.compile("[\\w.$]*[.$](\\w+\\.\\w+)");
    private static final Pattern OBJECT = Pattern.compile("(?:\\w+\\.)*(\\w[\\w$]*?)(?:\\$\\$\\S*)?@\\p{XDigit}+");

    private final ScheduledThreadPoolExecutor scheduler;
    private final @Nullable ThreadPoolTaskScheduler owner;

    SchedulerAdapter(Naming naming, ScheduledThreadPoolExecutor scheduler, @Nullable ThreadPoolTaskScheduler owner) {
        super(naming, scheduler, null);
        this.scheduler = scheduler;
        this.owner = owner;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        List<RunnableScheduledFuture<?>> due = due();
        long late = earliest(due).map(SchedulerAdapter::lateness).orElse(0L);
        return snapshot(Map.of(Setting.CORE_SIZE, scheduler.getCorePoolSize()), due.size(), late);
    }

    /** Iterating copies the whole queue, so the head decides whether that is needed. */
    private List<RunnableScheduledFuture<?>> due() {
        if (!(scheduler.getQueue().peek() instanceof RunnableScheduledFuture<?> head) || lateness(head) < 0) {
            return List.of();
        }
        return scheduler.getQueue().stream()
                .<RunnableScheduledFuture<?>>map(job -> (RunnableScheduledFuture<?>) job)
                .filter(job -> lateness(job) >= 0 && !job.isDone())
                .toList();
    }

    private static Optional<RunnableScheduledFuture<?>> earliest(List<RunnableScheduledFuture<?>> jobs) {
        return jobs.stream().max(Comparator.comparingLong(SchedulerAdapter::lateness));
    }

    private static long lateness(RunnableScheduledFuture<?> job) {
        return -job.getDelay(NANOSECONDS);
    }

    @Override
    public Optional<QueuedTask> overdueJob() {
        return earliest(due()).map(job -> new QueuedTask(name(job), lateness(job), 0, false));
    }

    /** The JDK shows a future's task only in its text, which calls the task's own {@code toString}. */
    private static String name(Runnable job) {
        try {
            return name(String.valueOf(QueuedFutures.unwrap(job, FutureTask.class)));
        } catch (RuntimeException fromTheTask) {
            return TaskStats.UNNAMED;
        }
    }

    private static String name(String future) {
        Matcher task = TASK.matcher(future);
        if (!task.matches()) {
            return TaskStats.UNNAMED;
        }
        for (Pattern form : List.of(METHOD, OBJECT)) {
            Matcher name = form.matcher(task.group(1));
            if (name.matches()) {
                return name.group(1);
            }
        }
        return task.group(1);
    }

    @Override
    public List<Future<?>> queuedFutures(int most) {
        return due().stream()
                .limit(most)
                .<Future<?>>map(job -> {
                    Future<?> undecorated = QueuedFutures.unwrap(job, FutureTask.class);
                    return undecorated != null ? undecorated : job;
                })
                .toList();
    }

    @Override
    public List<Setting> live() {
        return List.of(Setting.CORE_SIZE);
    }

    @Override
    public boolean isMeasuredByBoot() {
        return owner != null;
    }

    @Override
    void resize(Setting size, int threads) {
        if (owner != null) {
            owner.setPoolSize(threads);
        } else {
            scheduler.setCorePoolSize(threads);
        }
    }
}
