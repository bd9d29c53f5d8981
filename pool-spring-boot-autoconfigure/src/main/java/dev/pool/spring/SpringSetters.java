package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Setting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * The half of {@link PoolTaskExecutor} that answers Spring's setters and getters, and builds the pool from them. A setter
 * always writes to the blueprint, and also to the running pool if that can take the value.
 */
@SuppressWarnings("serial")
abstract class SpringSetters extends ThreadPoolTaskExecutor {
    final Blueprint blueprint;

    /** Null until the first initialization. */
    volatile @Nullable PoolExecutor pool;

    /** What the setters have put in the blueprint and the running pool could not take. */
    private final Set<Setting> deferred = ConcurrentHashMap.newKeySet();

    private volatile @Nullable TaskDecorator decorator;

    SpringSetters(Blueprint blueprint) {
        this.blueprint = blueprint;
        super.setThreadNamePrefix(null); // Or initialize() would set it to the bean's name.
    }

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
        if (old != null) {
            old.shutdown();
        }
        return built;
    }

    private Runnable decorate(Runnable task) {
        TaskDecorator current = decorator;
        return current == null ? task : current.decorate(task);
    }

    // ---- Settings.

    final Object get(Setting setting) {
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
                if (setting == Setting.CORE_SIZE && !blueprint.hasMaximum()) {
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
