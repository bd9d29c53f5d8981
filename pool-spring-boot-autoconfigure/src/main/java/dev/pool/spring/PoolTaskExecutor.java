package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.spring.properties.PoolProperties;
import dev.pool.spring.tuning.Layer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * A pool as a bean: Spring's {@link ThreadPoolTaskExecutor}, running on a {@link PoolExecutor}.
 *
 * <p>The inherited setters work before initialization and after it. What a running pool cannot change, such as a queue
 * that cannot be resized, waits for another {@link #initialize()}, as it does in Spring.
 *
 * <p>{@link #stop()} waits until all pools of the context are idle, and neither pauses nor refuses tasks. Only {@link
 * #destroy()} and {@link #shutdown()} end the pool.
 */
@SuppressWarnings("serial")
public class PoolTaskExecutor extends SpringSetters {
    private final transient PoolLifecycle lifecycle = new PoolLifecycle();

    /** Another object in a spy, which copies the fields, and null in a mock. Either may have this very class. */
    private final transient Object self = this;

    /** Whoever adds one then reads {@link #pool}, and whoever writes that then reads these, so none misses a pool. */
    private final transient List<Consumer<String>> nameObservers = new CopyOnWriteArrayList<>();

    /**
     * Stands in for {@code new ThreadPoolTaskExecutor()}, with Spring's defaults. Made for a bean, also inside a wrapper,
     * it is a pool of that bean's name, and obeys the keys under {@code pool.executors.<name>} where no setter speaks.
     */
    public PoolTaskExecutor() {
        super.setPhase(Drain.PHASE);
    }

    /** {@return the pool's name, which is its bean's} */
    public String getPoolName() {
        return stack.name();
    }

    /** {@return whether this is the default pool, and not a named one} */
    public boolean isDefaultPool() {
        return getPoolName().equals(PoolProperties.DEFAULT_POOL);
    }

    @Override
    public PoolExecutor getThreadPoolExecutor() {
        PoolExecutor current = pool;
        if (current == null) {
            throw new IllegalStateException("Pool '" + getPoolName() + "' has not been initialized yet.");
        }
        return current;
    }

    /**
     * Reports each name under which tasks are counted, now and later, and goes on when another
     * {@link #initialize()} has replaced the pool.
     *
     * @param observer gets each name once
     */
    public void onTaskName(Consumer<String> observer) {
        Set<String> reported = ConcurrentHashMap.newKeySet();
        Consumer<String> once = name -> {
            if (reported.add(name)) {
                observer.accept(name);
            }
        };
        nameObservers.add(once);
        PoolExecutor current = pool;
        if (current != null) {
            Internals.of(current).onTaskName(once);
        }
    }

    /** Null unless a key or a customizer has set it. */
    private @Nullable Duration ownShutdownTimeout() {
        return stack.layerOf(Setting.SHUTDOWN_TIMEOUT) == Layer.DEFAULT
                ? null
                : (Duration) get(Setting.SHUTDOWN_TIMEOUT);
    }

    // ---- Tasks.

    /**
     * Tells whether anything may be watching Spring's {@code submit} methods. Public only for {@code @Async}.
     *
     * @param pool the bean
     * @return false for a subclass, a proxy, a spy or a mock
     */
    public static boolean isUnwrapped(PoolTaskExecutor pool) {
        return pool.getClass() == PoolTaskExecutor.class && pool.self == pool;
    }

    /**
     * Runs a task with options.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @throws TaskRejectedException if the pool has no room for it
     */
    public void execute(TaskOptions options, Runnable task) {
        try {
            getThreadPoolExecutor().execute(options, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    /**
     * Submits a task with options.
     *
     * @param <T> the type of the result
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws TaskRejectedException if the pool has no room for it
     */
    public <T extends @Nullable Object> Future<T> submit(TaskOptions options, Callable<T> task) {
        try {
            return getThreadPoolExecutor().submit(options, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    /**
     * Does for a {@code Runnable} what {@link #submit(TaskOptions, Callable)} does.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws TaskRejectedException if the pool has no room for it
     */
    public Future<?> submit(TaskOptions options, Runnable task) {
        try {
            return getThreadPoolExecutor().submit(options, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    /**
     * Submits a task with options, for a future that interrupts it only under {@code interrupt-on-cancel}.
     *
     * @param <T> the type of the result
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws TaskRejectedException if the pool has no room for it
     */
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(TaskOptions options, Callable<T> task) {
        try {
            return getThreadPoolExecutor().submitCompletable(options, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    /**
     * Does for a {@code Runnable} what {@link #submitCompletable(TaskOptions, Callable)} does.
     *
     * @param options its name, priority, key and timeouts
     * @param task the task
     * @return its future
     * @throws TaskRejectedException if the pool has no room for it
     */
    public CompletableFuture<Void> submitCompletable(TaskOptions options, Runnable task) {
        try {
            return getThreadPoolExecutor().submitCompletable(options, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    @Override
    public void execute(Runnable task) {
        execute(TaskOptions.NONE, task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return submit(TaskOptions.NONE, task);
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return submit(TaskOptions.NONE, task);
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return submitCompletable(TaskOptions.NONE, task);
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return submitCompletable(TaskOptions.NONE, task);
    }

    /** Keeps the pool's message, which says what to change, where Spring would put one of its own. */
    private static TaskRejectedException rejected(RejectedExecutionException cause) {
        return new TaskRejectedException(String.valueOf(cause.getMessage()), cause);
    }

    // ---- Life.

    @Override
    public void initialize() {
        PoolExecutor before = pool;
        super.initialize();
        PoolExecutor current = getThreadPoolExecutor();
        if (current != before) {
            nameObservers.forEach(Internals.of(current)::onTaskName);
        }
        lifecycle.initialized(this, beans(), current, stack.keyPrefix(), ownShutdownTimeout());
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        lifecycle.setContext(context);
    }

    @Override
    public void setWaitForTasksToCompleteOnShutdown(boolean wait) {
        super.setWaitForTasksToCompleteOnShutdown(wait);
        lifecycle.changeLimits(limits -> limits.withAwaitTermination(wait));
    }

    @Override
    public void setAwaitTerminationMillis(long millis) {
        super.setAwaitTerminationMillis(millis);
        lifecycle.changeLimits(limits -> limits.withPeriod(Duration.ofMillis(millis)));
    }

    @Override
    public boolean isRunning() {
        return lifecycle.isRunning();
    }

    /** {@return false: when Spring 7 pauses a test's context, its pools go on and nothing waits for them} */
    public boolean isPauseable() {
        return false;
    }

    @Override
    public void start() {
        lifecycle.start();
    }

    @Override
    public void stop() {
        lifecycle.stop();
    }

    @Override
    public void stop(Runnable callback) {
        stop();
        callback.run();
    }

    @Override
    public void destroy() {
        lifecycle.destroy();
    }

    /** Refuses new tasks, waits for the rest as the context's shutdown would, and then gives them up as that does. */
    @Override
    public void shutdown() {
        lifecycle.shutdown();
    }
}
