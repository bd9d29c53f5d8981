package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.diagnosis.Observable;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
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
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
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
        this.pool = new ConstructedPool(this, settings, workQueue, threadFactory, handler);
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
        this.pool = new BuiltPool(this, builder);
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
        built().execute(options, Objects.requireNonNull(task, "task"));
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
        return built().submit(options, task, TaskFuture.<T>ofCallable(false));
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
        return built().submit(options, task, TaskFuture.ofRunnable(null, false));
    }

    /**
     * Submits a task for a {@code CompletableFuture} whose {@code cancel(true)} interrupts it. Completing the future
     * from outside cancels the task, and its failure reaches later stages in a {@code CompletionException}. Built pools
     * only.
     *
     * @param <T> the type of the result
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(TaskOptions options, Callable<T> task) {
        return built().submit(options, task, TaskFuture.<T>ofCallable(true));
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
        return built().submit(options, task, TaskFuture.<@Nullable Void>ofRunnable(null, true));
    }

    /**
     * Checks ahead of time that the pool can honour some options. Once it has been asked about a key, it refuses a
     * change to caller-runs. Built pools only.
     *
     * @param options those of tasks to come
     * @throws IllegalArgumentException if the pool cannot honour the priority or the key
     */
    public void checkOptions(TaskOptions options) {
        built().intake.check(options);
    }

    /**
     * Reports each name under which the statistics count tasks: those so far at once, and each later one on the thread
     * that first submits it. What the observer throws is logged. Built pools only.
     *
     * @param observer gets each name once
     */
    public void onTaskName(Consumer<String> observer) {
        built().ledger.observeNames(Objects.requireNonNull(observer, "observer"));
    }

    /** {@return what messages put before a setting's key, as given to the builder} Built pools only. */
    public String keyPrefix() {
        return built().keyPrefix;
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
        Rejection rejection = built().rejection;
        return engine.retune(before -> {
            PoolSettings after = change.apply(before);
            rejection.checkChange(before, after);
            return after;
        });
    }

    /** {@return where the pool is in its life} */
    public RunState runState() {
        return Control.state(engine.control.read());
    }

    /** {@return the pool's statistics, read without stopping a worker or resetting anything. Built pools only} */
    public PoolSnapshot snapshot() {
        return Inspection.snapshot(built());
    }

    /** {@return what diagnosis reads of this pool} Built pools only. */
    @Override
    public ExecutorView view() {
        return new PoolView(built());
    }

    /**
     * Describes the waiting tasks, roughly in the order in which they will start. Built pools only.
     *
     * @param most how many to describe at most
     * @param nanoTime the instant up to which their waits count, such as a snapshot's
     * @return the first of them
     */
    public List<QueuedTask> queuedTasks(int most, long nanoTime) {
        return Inspection.queued(built(), most, nanoTime);
    }

    /** {@return whether, at some moment of the call, every task had ended and no worker was busy. Built pools only} */
    public boolean isIdle() {
        return Inspection.isIdle(built());
    }

    /**
     * Does what {@link #shutdownNow} does, and cancels the future of each queued task and each of this pool's own
     * futures that is running.
     * Built pools only.
     *
     * @return how many tasks of each name were queued or running, sorted by name
     */
    public Map<String, Integer> shutdownNowAndCancel() {
        return built().shutdownNowAndCancel();
    }

    private BuiltPool built() {
        if (pool instanceof BuiltPool built) {
            return built;
        }
        throw new IllegalStateException(
                "This pool came from a constructor, and offers only what the JDK's does. Make it with PoolExecutor.builder(name).");
    }

    private void change(Setting setting, Object value) {
        engine.retune(settings -> settings.with(Map.of(setting, value)));
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(Objects.requireNonNull(task, "task"));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return pool instanceof BuiltPool built
                ? built.submit(TaskOptions.NONE, task, TaskFuture.ofRunnable(null, false))
                : super.submit(task);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return pool instanceof BuiltPool built
                ? built.submit(TaskOptions.NONE, task, TaskFuture.ofRunnable(result, false))
                : super.submit(task, result);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return pool instanceof BuiltPool ? submit(TaskOptions.NONE, task) : super.submit(task);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return pool instanceof BuiltPool built
                ? new Invocations<T>(built, tasks, Waiters.FOREVER).all()
                : super.invokeAll(tasks);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return pool instanceof BuiltPool built
                ? new Invocations<T>(built, tasks, unit.toNanos(timeout)).all()
                : super.invokeAll(tasks, timeout, unit);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return pool instanceof BuiltPool built
                    ? new Invocations<T>(built, tasks, Waiters.FOREVER).any()
                    : super.invokeAny(tasks);
        } catch (TimeoutException e) {
            throw new AssertionError("There was no timeout", e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return pool instanceof BuiltPool built
                ? new Invocations<T>(built, tasks, unit.toNanos(timeout)).any()
                : super.invokeAny(tasks, timeout, unit);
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
        return engine.workers.factory;
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        engine.workers.factory = Objects.requireNonNull(factory, "factory");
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
        return Control.workers(engine.control.read());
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

    // The hooks are declared again so that the engine, in this package, may call them.

    @Override
    protected void beforeExecute(Thread worker, Runnable task) {}

    @Override
    protected void afterExecute(Runnable task, @Nullable Throwable thrown) {}

    @Override
    protected void terminated() {}
}
