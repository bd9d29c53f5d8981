package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.task.TaskDecorator;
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
public class PoolTaskExecutor extends ThreadPoolTaskExecutor {
    /** Stops after the web server, and after Spring's own schedulers and executors, all of which submit tasks. */
    private static final int PHASE = DEFAULT_PHASE - 1;

    private final Blueprint blueprint;
    private final Drain drain;

    /** What the setters have put in the blueprint and the running pool could not take. */
    private final Set<Setting> deferred = ConcurrentHashMap.newKeySet();

    private volatile @Nullable PoolExecutor pool;
    private volatile @Nullable TaskDecorator decorator;
    private volatile @Nullable ApplicationContext context;
    private volatile boolean running;

    PoolTaskExecutor(Blueprint blueprint, Drain drain) {
        this.blueprint = blueprint;
        this.drain = drain;
        super.setPhase(PHASE);
        super.setThreadNamePrefix(null); // Or initialize() would set it to the bean's name.
    }

    /** {@return the pool's name, which is its bean's} */
    public String getPoolName() {
        return blueprint.configured.name();
    }

    /** {@return whether this is the default pool, and not a named one} */
    public boolean isDefaultPool() {
        return blueprint.configured.isDefault();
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
     * Works out the settings that this pool would start with under another configuration. The setters and the
     * customizers have their say as they did at startup, and nothing is built or changed.
     *
     * @param configured the values that the environment would give
     * @return the settings
     * @throws dev.pool.core.settings.InvalidSettingException if they would be refused
     */
    public PoolSettings settingsUnder(Map<Setting, Object> configured) {
        return blueprint.settingsUnder(configured);
    }

    String keyPrefix() {
        return blueprint.configured.keyPrefix();
    }

    Duration shutdownTimeout() {
        return (Duration) get(Setting.SHUTDOWN_TIMEOUT);
    }

    // ---- Tasks.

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
     * Submits a task with options, for a future whose {@code cancel(true)} interrupts it.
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

    @Override
    public void execute(Runnable task) {
        execute(TaskOptions.NONE, task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        try {
            return getThreadPoolExecutor().submit(task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return submit(TaskOptions.NONE, task);
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        try {
            return getThreadPoolExecutor().submitCompletable(TaskOptions.NONE, task);
        } catch (RejectedExecutionException e) {
            throw rejected(e);
        }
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

    /** A second call keeps the pool unless something waits for a new one. The old pool then finishes its tasks. */
    @Override
    protected ExecutorService initializeExecutor(ThreadFactory springsFactory, RejectedExecutionHandler unused) {
        PoolExecutor old = pool;
        if (springsFactory != this) {
            useThreads(springsFactory);
        }
        if (old != null && !old.isShutdown() && deferred.isEmpty()) {
            return old;
        }
        PoolExecutor built = blueprint.build(this::decorate);
        pool = built;
        deferred.clear();
        if (old == null) {
            drain.add(this);
        } else {
            old.shutdown();
        }
        return built;
    }

    private Runnable decorate(Runnable task) {
        TaskDecorator current = decorator;
        return current == null ? task : current.decorate(task);
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        this.context = context;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void start() {
        running = true;
        drain.resume();
    }

    @Override
    public void stop() {
        running = false;
        drain.awaitAll();
    }

    /** Waits on the calling thread, so that Boot's limit for a shutdown phase cannot cut the pool's own short. */
    @Override
    public void stop(Runnable callback) {
        stop();
        callback.run();
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        super.onApplicationEvent(event);
        if (event.getApplicationContext() == context) {
            drain.close();
            running = true; // Spring stops only what runs, and a stopped pool has gone on taking tasks.
        }
    }

    @Override
    public void destroy() {
        drain.close();
        drain.awaitAll();
        shutdown();
    }

    /** Refuses new tasks, waits for the rest up to {@code shutdown-timeout}, and then interrupts and cancels them. */
    @Override
    public void shutdown() {
        running = false;
        if (pool != null) {
            initiateShutdown();
            Drain.awaitAlone(this);
        }
    }

    // ---- Spring's settings.

    private Object get(Setting setting) {
        PoolExecutor current = pool;
        return current == null || deferred.contains(setting)
                ? blueprint.get(setting)
                : current.settings().get(setting);
    }

    /** For a setting that every running pool can change. A value that it refuses changes nothing. */
    private void change(Setting setting, Object value) {
        PoolExecutor current = pool;
        if (current != null) {
            current.retune(now -> {
                Map<Setting, Object> changes = new EnumMap<>(Map.of(setting, value));
                // Spring's executor has no maximum until it is given one, so any core size fits.
                if (setting == Setting.CORE_SIZE && blueprint.given(Setting.MAX_SIZE) == null) {
                    changes.put(Setting.MAX_SIZE, Math.max(now.maxSize(), (int) value));
                }
                return now.with(changes);
            });
        }
        blueprint.set(setting, value);
    }

    private void defer(Setting setting, Object value) {
        blueprint.set(setting, value);
        if (pool != null) {
            deferred.add(setting);
        }
    }

    @Override
    public int getCorePoolSize() {
        return (int) get(Setting.CORE_SIZE);
    }

    @Override
    public void setCorePoolSize(int size) {
        change(Setting.CORE_SIZE, size);
    }

    @Override
    public int getMaxPoolSize() {
        return (int) get(Setting.MAX_SIZE);
    }

    @Override
    public void setMaxPoolSize(int size) {
        change(Setting.MAX_SIZE, size);
    }

    @Override
    public int getKeepAliveSeconds() {
        return (int) Math.min(Integer.MAX_VALUE, ((Duration) get(Setting.KEEP_ALIVE)).toSeconds());
    }

    @Override
    public void setKeepAliveSeconds(int seconds) {
        change(Setting.KEEP_ALIVE, Duration.ofSeconds(seconds));
    }

    @Override
    public void setAllowCoreThreadTimeOut(boolean allow) {
        change(Setting.ALLOW_CORE_THREAD_TIMEOUT, allow);
    }

    @Override
    public int getQueueCapacity() {
        return (int) get(Setting.QUEUE_CAPACITY);
    }

    @Override
    public void setQueueCapacity(int capacity) {
        try {
            change(Setting.QUEUE_CAPACITY, capacity);
            deferred.remove(Setting.QUEUE_CAPACITY);
        } catch (IllegalArgumentException needsAnotherQueue) {
            defer(Setting.QUEUE_CAPACITY, capacity);
        }
    }

    @Override
    public void setPrestartAllCoreThreads(boolean prestart) {
        defer(Setting.PRESTART, prestart);
    }

    @Override
    public void setAwaitTerminationSeconds(int seconds) {
        setAwaitTerminationMillis(seconds * 1000L);
    }

    /** Sets {@code shutdown-timeout}. Zero, which is Spring's way to say nothing, leaves it as it is. */
    @Override
    public void setAwaitTerminationMillis(long millis) {
        if (millis > 0) {
            defer(Setting.SHUTDOWN_TIMEOUT, Duration.ofMillis(millis));
        }
    }

    @Override
    public void setTaskDecorator(@Nullable TaskDecorator decorator) {
        this.decorator = decorator;
    }

    @Override
    public void setRejectedExecutionHandler(@Nullable RejectedExecutionHandler handler) {
        RejectedExecutionHandler chosen = handler != null ? handler : new ThreadPoolExecutor.AbortPolicy();
        PoolExecutor current = pool;
        if (current != null) {
            current.setRejectedExecutionHandler(chosen);
        }
        blueprint.setHandler(chosen);
    }

    @Override
    public int getPoolSize() {
        PoolExecutor current = pool;
        return current == null ? getCorePoolSize() : current.getPoolSize();
    }

    @Override
    public int getQueueSize() {
        PoolExecutor current = pool;
        return current == null ? 0 : current.getQueue().size();
    }

    @Override
    public int getActiveCount() {
        PoolExecutor current = pool;
        return current == null ? 0 : current.getActiveCount();
    }

    // ---- Threads. They are the pool's own, until a setter asks for what only Spring's factory, this object, can make.

    private void useThreads(ThreadFactory factory) {
        blueprint.setThreads(factory);
        PoolExecutor current = pool;
        if (current != null) {
            current.setThreadFactory(factory);
        }
    }

    private void useSpringsThreads() {
        if (!blueprint.hasThreads() && !Boolean.TRUE.equals(blueprint.given(Setting.VIRTUAL_THREADS))) {
            useThreads(this);
        }
    }

    @Override
    public void setThreadFactory(@Nullable ThreadFactory factory) {
        super.setThreadFactory(factory);
        useThreads(factory != null ? factory : this);
    }

    @Override
    public String getThreadNamePrefix() {
        return (String) get(Setting.THREAD_NAME_PREFIX);
    }

    @Override
    public void setThreadNamePrefix(@Nullable String prefix) {
        defer(Setting.THREAD_NAME_PREFIX, prefix != null ? prefix : getDefaultThreadNamePrefix());
        if (pool != null) {
            useSpringsThreads();
        }
    }

    @Override
    public void setThreadPriority(int priority) {
        super.setThreadPriority(priority);
        useSpringsThreads();
    }

    @Override
    public void setDaemon(boolean daemon) {
        super.setDaemon(daemon);
        useSpringsThreads();
    }

    @Override
    public void setThreadGroup(@Nullable ThreadGroup group) {
        super.setThreadGroup(group);
        useSpringsThreads();
    }

    @Override
    public void setThreadGroupName(String name) {
        super.setThreadGroupName(name);
        useSpringsThreads();
    }
}
