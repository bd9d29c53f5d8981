package dev.pool.core;

import dev.pool.core.internal.schedule.Schedule;
import dev.pool.core.stats.JobStats;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool that also runs tasks after a delay, or periodically. {@link PoolBuilder#buildScheduler} makes one. Each firing
 * is an ordinary task of the pool, with its outcome, statistics and timeouts, and its wait in the statistics is its
 * lateness.
 *
 * <ul>
 *   <li>No run starts early. Delays follow {@link System#nanoTime}, and one of over seventy years counts as that long.
 *   <li>The runs of one task never overlap, and each sees the writes of the last.
 *   <li>A periodic task that throws ends, and is logged. A timeout ends one run and not the schedule.
 *   <li>A fixed rate that has fallen behind runs once, and counts the turns that it {@linkplain JobStats#missed missed}.
 *   <li>Cancelling takes constant time and frees the timer's memory.
 *   <li>A timer is refused when {@code queue-capacity} of them are pending, whatever the rejection policy. One
 *       that was accepted is never dropped for lack of room.
 *   <li>While a timer is pending the pool keeps a thread, which keeps the JVM alive unless it is a daemon.
 * </ul>
 *
 * <p>{@link #shutdownNow} returns the futures of the scheduled tasks too. As with the JDK's scheduler, they stay open
 * until they are cancelled.
 */
public final class PoolScheduler extends PoolExecutor implements ScheduledExecutorService {
    private final Schedule schedule;

    PoolScheduler(PoolBuilder builder) {
        super(builder);
        this.schedule = built().schedule();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(TaskOptions.NONE, task, delay, unit);
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return schedule(TaskOptions.NONE, task, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return scheduleAtFixedRate(TaskOptions.NONE, task, initialDelay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return scheduleWithFixedDelay(TaskOptions.NONE, task, initialDelay, delay, unit);
    }

    /**
     * Runs a task once, with options.
     *
     * @param options its name and timeouts; a queue timeout counts from when it is due
     * @param task the task
     * @param delay how long from now
     * @param unit the unit of that
     * @return its future
     * @throws IllegalArgumentException if the options have a key or a priority
     */
    public ScheduledFuture<?> schedule(TaskOptions options, Runnable task, long delay, TimeUnit unit) {
        return schedule.once(options, task, unit.toNanos(delay));
    }

    /**
     * Does for a {@code Callable} what {@link #schedule(TaskOptions, Runnable, long, TimeUnit)} does.
     *
     * @param <V> the type of the result
     * @param options its name and timeouts
     * @param task the task
     * @param delay how long from now
     * @param unit the unit of that
     * @return its future
     */
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(
            TaskOptions options, Callable<V> task, long delay, TimeUnit unit) {
        return schedule.once(options, task, unit.toNanos(delay));
    }

    /**
     * Runs a task at a fixed rate, with options.
     *
     * @param options its name, and the timeouts of each run
     * @param task the task
     * @param initialDelay how long until the first run
     * @param period the time from one start to the next
     * @param unit the unit of both
     * @return a future that ends when the task is cancelled or throws
     */
    public ScheduledFuture<?> scheduleAtFixedRate(
            TaskOptions options, Runnable task, long initialDelay, long period, TimeUnit unit) {
        return schedule.atFixedRate(options, task, unit.toNanos(initialDelay), unit.toNanos(period));
    }

    /**
     * Runs a task with a fixed delay between runs, with options.
     *
     * @param options its name, and the timeouts of each run
     * @param task the task
     * @param initialDelay how long until the first run
     * @param delay the time from the end of one run to the start of the next
     * @param unit the unit of both
     * @return a future that ends when the task is cancelled or throws
     */
    public ScheduledFuture<?> scheduleWithFixedDelay(
            TaskOptions options, Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return schedule.withFixedDelay(options, task, unit.toNanos(initialDelay), unit.toNanos(delay));
    }

    /** {@return how many tasks are scheduled: one-time tasks until they are due, and periodic ones until they end} */
    public int getScheduledCount() {
        return schedule.size();
    }

    /** {@return a row for each name under which a periodic task has been scheduled, sorted by name} */
    public List<JobStats> jobs() {
        return schedule.jobs();
    }

    /**
     * Lets the runs that have started or are due finish. Every other scheduled task is cancelled and counted, so that
     * termination waits for no timer.
     */
    @Override
    public void shutdown() {
        schedule.shutdown();
        super.shutdown();
    }
}
