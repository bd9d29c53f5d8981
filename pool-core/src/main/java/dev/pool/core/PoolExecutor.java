package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.diagnosis.Observable;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.pool.BuiltPool;
import dev.pool.core.internal.pool.ConstructedPool;
import dev.pool.core.internal.pool.Pool;
import dev.pool.core.internal.task.Hooks;
import dev.pool.core.internal.task.TaskFuture;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ThreadPoolExecutor} on an engine of its own. It has the JDK class's type, so that handlers, frameworks and
 * metrics accept it, and uses none of its machinery.
 *
 * <p>A pool from one of the four <b>constructors</b> behaves as the JDK documents, with any queue.
 *
 * <p>A pool from the <b>{@linkplain #builder builder}</b> also keeps statistics, takes {@link TaskOptions} and gives
 * every task exactly one {@linkplain dev.pool.core.stats.Outcome outcome}, with which its future ends. It makes its own
 * futures, without calling {@code newTaskFor} or {@code execute}. Methods marked "built pools only" throw {@link
 * IllegalStateException} on the other kind.
 *
 * <p>Counts of threads and tasks may be stale as soon as they are returned.
 */
public class PoolExecutor extends ThreadPoolExecutor implements Observable {
    /** The superclass demands a queue, and never sees a task. */
    private static final BlockingQueue<Runnable> NO_QUEUE = new SynchronousQueue<>();

    /** Also read by the starter's {@code Internals}. */
    private final Pool pool;

    private final Engine engine;

    /**
     * Makes a pool that behaves as the JDK's does with the same arguments.
     *
     * @param corePoolSize threads started before any task is queued
     * @param maximumPoolSize the most threads
     * @param keepAliveTime how long a thread above the core size stays idle
     * @param unit the unit of {@code keepAliveTime}
     * @param workQueue where tasks wait; a {@link TaskQueue} is the fastest
     */
    public PoolExecutor(
            int corePoolSize,
            int maximumPoolSize,
            long keepAliveTime,
            TimeUnit unit,
            BlockingQueue<Runnable> workQueue) {
        this(
                corePoolSize,
                maximumPoolSize,
                keepAliveTime,
                unit,
                workQueue,
                Executors.defaultThreadFactory(),
                new AbortPolicy());
    }

    /**
     * Makes a pool that behaves as the JDK's does with the same arguments.
     *
     * @param corePoolSize threads started before any task is queued
     * @param maximumPoolSize the most threads
     * @param keepAliveTime how long a thread above the core size stays idle
     * @param unit the unit of {@code keepAliveTime}
     * @param workQueue where tasks wait; a {@link TaskQueue} is the fastest
     * @param threadFactory makes the threads
     */
    public PoolExecutor(
            int corePoolSize,
            int maximumPoolSize,
            long keepAliveTime,
            TimeUnit unit,
            BlockingQueue<Runnable> workQueue,
            ThreadFactory threadFactory) {
        this(corePoolSize, maximumPoolSize, keepAliveTime, unit, workQueue, threadFactory, new AbortPolicy());
    }

    /**
     * Makes a pool that behaves as the JDK's does with the same arguments.
     *
     * @param corePoolSize threads started before any task is queued
     * @param maximumPoolSize the most threads
     * @param keepAliveTime how long a thread above the core size stays idle
     * @param unit the unit of {@code keepAliveTime}
     * @param workQueue where tasks wait; a {@link TaskQueue} is the fastest
     * @param handler gets each task for which there is no room
     */
    public PoolExecutor(
            int corePoolSize,
            int maximumPoolSize,
            long keepAliveTime,
            TimeUnit unit,
            BlockingQueue<Runnable> workQueue,
            RejectedExecutionHandler handler) {
        this(corePoolSize, maximumPoolSize, keepAliveTime, unit, workQueue, Executors.defaultThreadFactory(), handler);
    }

    /**
     * Makes a pool that behaves as the JDK's does with the same arguments.
     *
     * @param corePoolSize threads started before any task is queued
     * @param maximumPoolSize the most threads
     * @param keepAliveTime how long a thread above the core size stays idle
     * @param unit the unit of {@code keepAliveTime}
     * @param workQueue where tasks wait; a {@link TaskQueue} is the fastest
     * @param threadFactory makes the threads
     * @param handler gets each task for which there is no room
     */
    public PoolExecutor(
            int corePoolSize,
            int maximumPoolSize,
            long keepAliveTime,
            TimeUnit unit,
            BlockingQueue<Runnable> workQueue,
            ThreadFactory threadFactory,
            RejectedExecutionHandler handler) {
        super(0, 1, 0, NANOSECONDS, NO_QUEUE);
        Duration keepAlive = Duration.ofNanos(unit.toNanos(keepAliveTime));
        String name = "pool-" + Integer.toHexString(System.identityHashCode(this));
        PoolSettings settings = PoolSettings.ofConstructor(name, corePoolSize, maximumPoolSize, keepAlive);
        this.pool = new ConstructedPool(
                new OwnHooks(), settings, workQueue, TaskQueue.backlogOf(workQueue), threadFactory, handler);
        this.engine = pool.engine();
    }

    /**
     * Makes a built pool, for a subclass that overrides the hooks.
     *
     * @param builder the pool's settings and parts
     * @throws InvalidSettingException if a value, or a combination of them, is refused
     */
    protected PoolExecutor(PoolBuilder builder) {
        super(0, 1, 0, NANOSECONDS, NO_QUEUE);
        this.pool = new BuiltPool(new OwnHooks(), builder.definition());
        this.engine = pool.engine();
        if (engine.settings().prestart()) {
            engine.workers.prestartAll();
        }
    }

    /**
     * Starts building a pool that accounts for every task.
     *
     * @param name the pool's name in threads, messages and statistics
     * @return a builder with every default
     */
    public static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /**
     * Runs a task with options. Built pools only.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public void execute(TaskOptions options, Runnable task) {
        pool.built().submissions.execute(options, Objects.requireNonNull(task, "task"));
    }

    /**
     * Submits a task with options. Built pools only.
     *
     * @param <T> the type of the result
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public <T extends @Nullable Object> Future<T> submit(TaskOptions options, Callable<T> task) {
        return pool.built().submissions.submit(options, task, TaskFuture.<T>ofCallable(false));
    }

    /**
     * Does for a {@code Runnable} what {@link #submit(TaskOptions, Callable)} does. Built pools only.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public Future<?> submit(TaskOptions options, Runnable task) {
        return pool.built().submissions.submit(options, task, TaskFuture.ofRunnable(null, false));
    }

    /**
     * Submits a task for a {@code CompletableFuture}. Cancelling or completing the future from outside cancels the task,
     * and interrupts it only under {@link PoolBuilder#interruptOnCancel}. Its failure reaches later stages in a {@code
     * CompletionException}. Built pools only.
     *
     * @param <T> the type of the result
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(TaskOptions options, Callable<T> task) {
        return pool.built().submissions.submit(options, task, TaskFuture.<T>ofCallable(true));
    }

    /**
     * Does for a {@code Runnable} what {@link #submitCompletable(TaskOptions, Callable)} does. Built pools only.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public CompletableFuture<@Nullable Void> submitCompletable(TaskOptions options, Runnable task) {
        return pool.built().submissions.submit(options, task, TaskFuture.<@Nullable Void>ofRunnable(null, true));
    }

    /** {@return the settings in force, and the pool's name} */
    public PoolSettings settings() {
        return engine.settings();
    }

    /**
     * Changes any live settings together: all of them, or none. Threads start at once if tasks wait for them, and new
     * timeouts apply to tasks submitted afterwards. Built pools only.
     *
     * <pre>{@code
     * pool.retune(now -> now.with(Map.of(Setting.CORE_SIZE, 16, Setting.MAX_SIZE, 32)));
     * }</pre>
     *
     * @param change from the settings in force to the new ones; no other change runs meanwhile
     * @return the settings now in force
     * @throws InvalidSettingException if the pool cannot take them
     */
    public PoolSettings retune(UnaryOperator<PoolSettings> change) {
        return pool.built().retune(change);
    }

    /** {@return where the pool is in its life} */
    public RunState runState() {
        return engine.runState();
    }

    /** {@return the pool's statistics, read without stopping a worker or resetting anything. Built pools only} */
    public PoolSnapshot snapshot() {
        return pool.built().snapshot();
    }

    /** {@return what diagnosis reads of this pool} Built pools only. */
    @Override
    public ExecutorView view() {
        return new PoolView(pool.built());
    }

    /**
     * Does what {@link #shutdownNow} does, and cancels the future of each queued task and each of this pool's own
     * futures that is running. A task that makes this call is left alone. Built pools only.
     *
     * @return how many tasks of each name were queued or running, sorted by name
     */
    public Map<String, Integer> shutdownNowAndCancel() {
        return pool.built().shutdownNowAndCancel();
    }

    final BuiltPool built() {
        return pool.built();
    }

    private void change(Setting setting, Object value) {
        engine.retune(settings -> settings.with(Map.of(setting, value)));
    }

    @Override
    public void execute(Runnable task) {
        pool.accept(Objects.requireNonNull(task, "task"));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return pool.submit(task);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return pool.submit(task, result);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return pool.submit(task);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return pool.invokeAll(tasks);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return pool.invokeAll(tasks, timeout, unit);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        return pool.invokeAny(tasks);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return pool.invokeAny(tasks, timeout, unit);
    }

    @Override
    public boolean remove(Runnable task) {
        return pool.remove(task);
    }

    @Override
    public void purge() {
        pool.purge();
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return pool.queue();
    }

    @Override
    public void shutdown() {
        engine.termination.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return pool.shutdownNow();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.termination.await(timeout, unit);
    }

    @Override
    public boolean isShutdown() {
        return runState() != RunState.RUNNING;
    }

    @Override
    public boolean isTerminating() {
        RunState state = runState();
        return state != RunState.RUNNING && state != RunState.TERMINATED;
    }

    @Override
    public boolean isTerminated() {
        return runState() == RunState.TERMINATED;
    }

    @Override
    public boolean prestartCoreThread() {
        return engine.workers.prestart();
    }

    @Override
    public int prestartAllCoreThreads() {
        return engine.workers.prestartAll();
    }

    @Override
    public int getCorePoolSize() {
        return settings().coreSize();
    }

    @Override
    public void setCorePoolSize(int size) {
        change(Setting.CORE_SIZE, size);
    }

    @Override
    public int getMaximumPoolSize() {
        return settings().maxSize();
    }

    @Override
    public void setMaximumPoolSize(int size) {
        change(Setting.MAX_SIZE, size);
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(settings().keepAlive());
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        change(Setting.KEEP_ALIVE, Duration.ofNanos(unit.toNanos(time)));
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return settings().allowCoreThreadTimeout();
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        change(Setting.ALLOW_CORE_THREAD_TIMEOUT, allow);
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return engine.workers.factory();
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        engine.workers.setFactory(Objects.requireNonNull(factory, "factory"));
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return pool.handler();
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        pool.setHandler(Objects.requireNonNull(handler, "handler"));
    }

    @Override
    public int getPoolSize() {
        return engine.workerCount();
    }

    @Override
    public int getActiveCount() {
        return engine.workers.active();
    }

    @Override
    public int getLargestPoolSize() {
        return engine.workers.largest();
    }

    @Override
    public long getTaskCount() {
        return getCompletedTaskCount() + getActiveCount() + engine.backlog.size();
    }

    @Override
    public long getCompletedTaskCount() {
        return engine.workers.completed();
    }

    @Override
    public String toString() {
        return "PoolExecutor " + SettingText.quote(settings().name()) + " [" + runState() + ", threads = "
                + getPoolSize() + ", active = " + getActiveCount() + ", queued = " + engine.backlog.size()
                + ", completed = " + getCompletedTaskCount() + "]";
    }

    /** The protected methods, for code outside this package. */
    private final class OwnHooks implements Hooks {
        @Override
        public ThreadPoolExecutor executor() {
            return PoolExecutor.this;
        }

        @Override
        public <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
            return PoolExecutor.this.newTaskFor(task);
        }

        @Override
        public <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
            return PoolExecutor.this.newTaskFor(task, result);
        }

        @Override
        public void beforeExecute(Thread worker, Runnable task) {
            PoolExecutor.this.beforeExecute(worker, task);
        }

        @Override
        public void afterExecute(Runnable task, @Nullable Throwable thrown) {
            PoolExecutor.this.afterExecute(task, thrown);
        }

        @Override
        public void terminated() {
            PoolExecutor.this.terminated();
        }
    }
}
