package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.spring.context.TaskContext;
import dev.pool.spring.tuning.Baseline;
import dev.pool.spring.tuning.Layer;
import dev.pool.spring.tuning.PoolOwner;
import dev.pool.spring.tuning.RunningPool;
import dev.pool.spring.tuning.SettingsStack;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.ClassUtils;

/**
 * The half of {@link PoolTaskExecutor} that answers Spring's setters and getters, and builds the pool. Values go to the
 * stack of settings; what is no setting, such as a thread factory, is kept here.
 */
@SuppressWarnings("serial")
abstract class SpringSetters extends ThreadPoolTaskExecutor {
    final SettingsStack stack = new SettingsStack();

    /** Null until the first initialization. */
    volatile @Nullable PoolExecutor pool;

    /** What the setters have given the stack and the running pool could not take. */
    private final Set<Setting> deferred = ConcurrentHashMap.newKeySet();

    private volatile @Nullable ConfigurableListableBeanFactory beans = PoolOwner.adopt(stack);
    private volatile @Nullable TaskDecorator decorator;
    private volatile @Nullable ThreadFactory threads;
    private volatile @Nullable RejectedExecutionHandler handler;

    /** The last queue that Spring's own {@link #createQueue} has made. */
    private volatile @Nullable BlockingQueue<Runnable> springsQueue;

    SpringSetters() {
        super.setThreadNamePrefix(null); // Or initialize() would set it to the bean's name.
    }

    /** The beans of the context that this pool belongs to, whether or not it is a bean itself. */
    final @Nullable ConfigurableListableBeanFactory beans() {
        return beans;
    }

    @Override
    public void setBeanName(String name) {
        super.setBeanName(name);
        if (beans == null) {
            stack.rename(name);
            if (pool != null) {
                deferred.add(Setting.THREAD_NAME_PREFIX);
            }
        }
    }

    /** Takes in a singleton whose declared type did not show that it is an executor. */
    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        String name = stack.name();
        if (beans == null && context instanceof ConfigurableApplicationContext owner) {
            ConfigurableListableBeanFactory factory = owner.getBeanFactory();
            if (factory.containsBeanDefinition(name)
                    && factory.getMergedBeanDefinition(name).isSingleton()) {
                beans = PoolOwner.making(factory, name, Baseline.SPRING, () -> PoolOwner.adopt(stack));
            }
        }
    }

    // ---- Building.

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
        if (isSubclassed()) {
            useSpringsThreads(); // It may override how they are made.
        }
        BlockingQueue<Runnable> queue = isSubclassed() ? queueOfSubclass() : null;
        stack.start(builder -> addParts(builder, queue), this::build);
        deferred.clear();
        if (old != null) {
            old.shutdown();
        }
        return Objects.requireNonNull(pool);
    }

    /** What customizers may still replace. */
    void addParts(PoolBuilder builder, @Nullable BlockingQueue<Runnable> queue) {
        builder.contextClassLoader(loader());
        ThreadFactory factory = threads;
        if (factory != null) {
            builder.threadFactory(factory);
        }
        RejectedExecutionHandler chosen = handler;
        if (chosen != null) {
            builder.rejectionHandler(chosen);
        }
        if (queue != null) {
            builder.queue(queue);
        }
    }

    private RunningPool build(PoolBuilder builder) {
        TaskContext.carry(builder, beans, loader());
        Internals.of(builder).nameByOrigin();
        PoolExecutor built = newPool(builder);
        if (stack.layerOf(Setting.VIRTUAL_THREADS) == Layer.BOOT
                && built.settings().virtualThreads()
                && !Internals.of(builder).hasThreadFactory()) {
            built.setThreadFactory(new InheritingThreads(built));
        }
        decorate(built);
        pool = built;
        return running(built);
    }

    PoolExecutor newPool(PoolBuilder builder) {
        return isSubclassed() ? new HookedPool(builder) : new StackedPool(builder, stack);
    }

    RunningPool running(PoolExecutor built) {
        return ((StackedPool) built).running();
    }

    private @Nullable ClassLoader loader() {
        ConfigurableListableBeanFactory owner = beans;
        return owner != null ? owner.getBeanClassLoader() : ClassUtils.getDefaultClassLoader();
    }

    /** A pool without a decorator wraps no task. */
    private void decorate(PoolExecutor running) {
        TaskDecorator current = decorator;
        Internals.of(running).setInnerDecorator(current == null ? null : current::decorate);
    }

    // ---- What a subclass may override, as it would on Spring's executor.

    boolean isSubclassed() {
        return getClass().getSuperclass() != SpringSetters.class;
    }

    @Override
    protected BlockingQueue<Runnable> createQueue(int capacity) {
        BlockingQueue<Runnable> queue = super.createQueue(capacity);
        springsQueue = queue;
        return queue;
    }

    private @Nullable BlockingQueue<Runnable> queueOfSubclass() {
        BlockingQueue<Runnable> queue = createQueue(getQueueCapacity());
        return queue == springsQueue ? null : queue;
    }

    /** Spring's own would count tasks under a lock, for a pause that a pool does not make. */
    @Override
    protected void beforeExecute(Thread thread, Runnable task) {}

    @Override
    protected void afterExecute(Runnable task, @Nullable Throwable thrown) {}

    private final class HookedPool extends StackedPool {
        HookedPool(PoolBuilder builder) {
            super(builder, stack);
        }

        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
            SpringSetters.this.beforeExecute(thread, task);
        }

        @Override
        protected void afterExecute(Runnable task, @Nullable Throwable thrown) {
            SpringSetters.this.afterExecute(task, thrown);
        }
    }

    // ---- Settings.

    final Object get(Setting setting) {
        PoolExecutor current = pool;
        return current == null || deferred.contains(setting)
                ? stack.planned(setting)
                : current.settings().get(setting);
    }

    private void defer(Setting setting, Object value) {
        stack.put(Layer.SETTER, setting, value);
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
        stack.set(Setting.CORE_SIZE, size);
    }

    @Override
    public int getMaxPoolSize() {
        return (int) get(Setting.MAX_SIZE);
    }

    @Override
    public void setMaxPoolSize(int size) {
        stack.set(Setting.MAX_SIZE, size);
    }

    @Override
    public int getKeepAliveSeconds() {
        return (int) Math.min(Integer.MAX_VALUE, ((Duration) get(Setting.KEEP_ALIVE)).toSeconds());
    }

    @Override
    public void setKeepAliveSeconds(int seconds) {
        stack.set(Setting.KEEP_ALIVE, Duration.ofSeconds(seconds));
    }

    @Override
    public void setAllowCoreThreadTimeOut(boolean allow) {
        stack.set(Setting.ALLOW_CORE_THREAD_TIMEOUT, allow);
    }

    @Override
    public int getQueueCapacity() {
        return (int) get(Setting.QUEUE_CAPACITY);
    }

    @Override
    public void setQueueCapacity(int capacity) {
        try {
            stack.set(Setting.QUEUE_CAPACITY, capacity);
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

    @Override
    public void setTaskDecorator(@Nullable TaskDecorator decorator) {
        this.decorator = decorator;
        PoolExecutor current = pool;
        if (current != null) {
            decorate(current);
        }
    }

    @Override
    public void setRejectedExecutionHandler(@Nullable RejectedExecutionHandler handler) {
        RejectedExecutionHandler chosen = handler != null ? handler : new ThreadPoolExecutor.AbortPolicy();
        PoolExecutor current = pool;
        if (current != null) {
            current.setRejectedExecutionHandler(chosen);
        }
        this.handler = chosen;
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
        threads = factory;
        PoolExecutor current = pool;
        if (current != null) {
            current.setThreadFactory(factory);
        }
    }

    private void useSpringsThreads() {
        if (threads == null && !(boolean) get(Setting.VIRTUAL_THREADS)) {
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
