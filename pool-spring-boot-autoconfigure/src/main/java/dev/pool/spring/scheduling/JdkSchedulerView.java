package dev.pool.spring.scheduling;

import dev.pool.core.PoolScheduler;
import dev.pool.core.settings.Setting;
import dev.pool.spring.tuning.SettingsStack;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A {@link PoolScheduler} as the JDK's class, which Spring's scheduler promises to those who ask for its executor. The
 * inherited pool never gets a task: {@code execute}, {@code submit} and the rest all come down to {@code schedule}.
 */
public final class JdkSchedulerView extends ScheduledThreadPoolExecutor {
    private final Supplier<PoolScheduler> pool;
    private final SettingsStack stack;

    /**
     * Makes the view.
     *
     * @param pool gives the scheduler
     * @param stack takes the changes of its settings
     */
    public JdkSchedulerView(Supplier<PoolScheduler> pool, SettingsStack stack) {
        super(0);
        this.pool = pool;
        this.stack = stack;
        setRemoveOnCancelPolicy(true);
    }

    /** A scheduled task is known by its future, and leaves when that is cancelled. */
    @Override
    public boolean remove(Runnable task) {
        return task instanceof ScheduledFuture<?> future && future.cancel(false);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return pool.get().schedule(task, delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return pool.get().schedule(task, delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
        return pool.get().scheduleAtFixedRate(task, delay, period, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long delay, TimeUnit unit) {
        return pool.get().scheduleWithFixedDelay(task, first, delay, unit);
    }

    @Override
    public void shutdown() {
        pool.get().shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return pool.get().shutdownNow();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return pool.get().awaitTermination(timeout, unit);
    }

    @Override
    public boolean isShutdown() {
        return pool.get().isShutdown();
    }

    @Override
    public boolean isTerminating() {
        return pool.get().isTerminating();
    }

    @Override
    public boolean isTerminated() {
        return pool.get().isTerminated();
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return pool.get().getQueue();
    }

    @Override
    public void purge() {
        pool.get().purge();
    }

    @Override
    public int getPoolSize() {
        return pool.get().getPoolSize();
    }

    @Override
    public int getActiveCount() {
        return pool.get().getActiveCount();
    }

    @Override
    public int getLargestPoolSize() {
        return pool.get().getLargestPoolSize();
    }

    @Override
    public long getTaskCount() {
        return pool.get().getTaskCount();
    }

    @Override
    public long getCompletedTaskCount() {
        return pool.get().getCompletedTaskCount();
    }

    @Override
    public int getCorePoolSize() {
        return pool.get().getCorePoolSize();
    }

    @Override
    public int getMaximumPoolSize() {
        return pool.get().getMaximumPoolSize();
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return pool.get().getKeepAliveTime(unit);
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return pool.get().allowsCoreThreadTimeOut();
    }

    @Override
    public boolean prestartCoreThread() {
        return pool.get().prestartCoreThread();
    }

    @Override
    public int prestartAllCoreThreads() {
        return pool.get().prestartAllCoreThreads();
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return pool.get().getThreadFactory();
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        pool.get().setThreadFactory(factory);
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return pool.get().getRejectedExecutionHandler();
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        pool.get().setRejectedExecutionHandler(handler);
    }

    @Override
    public String toString() {
        return pool.get().toString();
    }

    @Override
    public void setCorePoolSize(int size) {
        stack.set(Setting.CORE_SIZE, size);
    }

    @Override
    public void setMaximumPoolSize(int size) {
        stack.set(Setting.MAX_SIZE, size);
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        stack.set(Setting.KEEP_ALIVE, Duration.ofNanos(unit.toNanos(time)));
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        stack.set(Setting.ALLOW_CORE_THREAD_TIMEOUT, allow);
    }
}
