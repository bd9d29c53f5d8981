package dev.pool.core;

import dev.pool.core.internal.pool.PoolDefinition;
import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link PoolExecutor} that accounts for every task. Values are validated together, by {@link #build}, so the
 * order of the calls does not matter. Not thread-safe.
 */
public final class PoolBuilder {
    /** Also read by the starter's {@code Internals}. */
    private final PoolDefinition definition;

    PoolBuilder(String name) {
        this.definition = new PoolDefinition(name);
    }

    PoolDefinition definition() {
        return definition;
    }

    /** {@return the name of the pool being built} */
    public String name() {
        return definition.name();
    }

    /**
     * Sets any setting by its key.
     *
     * @param setting which one
     * @param value of the setting's {@linkplain Setting#type() type}
     * @return this builder
     */
    public PoolBuilder set(Setting setting, Object value) {
        definition.set(setting, Objects.requireNonNull(value, setting.key()));
        return this;
    }

    /**
     * Sets how many threads start before any task is queued. The default is 8, or the maximum if that is lower.
     *
     * @param coreSize 0 or more
     * @return this builder
     */
    public PoolBuilder coreSize(int coreSize) {
        return set(Setting.CORE_SIZE, coreSize);
    }

    /**
     * Sets the most threads. The default is the core size, and at least 1.
     *
     * @param maxSize 1 or more
     * @return this builder
     */
    public PoolBuilder maxSize(int maxSize) {
        return set(Setting.MAX_SIZE, maxSize);
    }

    /**
     * Sets how long a thread that may retire stays idle first. The default is 60 s.
     *
     * @param keepAlive zero or more
     * @return this builder
     */
    public PoolBuilder keepAlive(Duration keepAlive) {
        return set(Setting.KEEP_ALIVE, keepAlive);
    }

    /**
     * Sets where tasks wait. The default is {@link QueueType#FIFO}.
     *
     * @param queueType any but {@link QueueType#CUSTOM}, for which see {@link #queue}
     * @return this builder
     */
    public PoolBuilder queueType(QueueType queueType) {
        return set(Setting.QUEUE_TYPE, queueType);
    }

    /**
     * Sets the most waiting tasks. The default is one for each 8 KB of maximum heap, up to 1,000,000.
     *
     * @param queueCapacity 0 for no queue, or more
     * @return this builder
     */
    public PoolBuilder queueCapacity(int queueCapacity) {
        return set(Setting.QUEUE_CAPACITY, queueCapacity);
    }

    /**
     * Sets the start of each thread's name. The default is the pool's name and a dash.
     *
     * @param threadNamePrefix the text before the thread's number
     * @return this builder
     */
    public PoolBuilder threadNamePrefix(String threadNamePrefix) {
        return set(Setting.THREAD_NAME_PREFIX, threadNamePrefix);
    }

    /**
     * Sets what becomes of a task for which there is no room. The default is {@link RejectionPolicy#ABORT}.
     *
     * @param rejectionPolicy the policy
     * @return this builder
     */
    public PoolBuilder rejectionPolicy(RejectionPolicy rejectionPolicy) {
        return set(Setting.REJECTION_POLICY, rejectionPolicy);
    }

    /**
     * Sets how long {@link RejectionPolicy#BLOCK} waits before it rejects. The default is 30 s.
     *
     * @param blockTimeout zero or more
     * @return this builder
     */
    public PoolBuilder blockTimeout(Duration blockTimeout) {
        return set(Setting.BLOCK_TIMEOUT, blockTimeout);
    }

    /**
     * Sets whether idle core threads retire too. By default they do, unless prestarted or the keep-alive is zero.
     *
     * @param allowCoreThreadTimeout whether they retire
     * @return this builder
     */
    public PoolBuilder allowCoreThreadTimeout(boolean allowCoreThreadTimeout) {
        return set(Setting.ALLOW_CORE_THREAD_TIMEOUT, allowCoreThreadTimeout);
    }

    /**
     * Sets whether the core threads start with the pool. By default they start as tasks arrive.
     *
     * @param prestart whether to start them at once
     * @return this builder
     */
    public PoolBuilder prestart(boolean prestart) {
        return set(Setting.PRESTART, prestart);
    }

    /**
     * Sets when threads beyond the core size start. The default is {@link Growth#THREADS_FIRST} if a maximum size is
     * given and a queue capacity is not, and otherwise {@link Growth#QUEUE_FIRST}. With {@link Growth#ADAPTIVE} the
     * pool finds its own size.
     *
     * @param growth the order of growth
     * @return this builder
     */
    public PoolBuilder growth(Growth growth) {
        return set(Setting.GROWTH, growth);
    }

    /**
     * Sets what the starter carries into a task. Without the starter, use {@link #taskDecorator}.
     *
     * @param context what to carry
     * @return this builder
     */
    public PoolBuilder context(ContextMode context) {
        return set(Setting.CONTEXT, context);
    }

    /**
     * Sets how long the starter lets the pool drain at shutdown. The default is 30 s.
     *
     * @param shutdownTimeout zero or more
     * @return this builder
     */
    public PoolBuilder shutdownTimeout(Duration shutdownTimeout) {
        return set(Setting.SHUTDOWN_TIMEOUT, shutdownTimeout);
    }

    /**
     * Sets whether tasks run on virtual threads, which need Java 21. Both sizes then default to 10,000, and a thread
     * ends as soon as it finds no task.
     *
     * @param virtualThreads whether to use them
     * @return this builder
     */
    public PoolBuilder virtualThreads(boolean virtualThreads) {
        return set(Setting.VIRTUAL_THREADS, virtualThreads);
    }

    /**
     * Sets how long a task may wait to start before it expires. By default there is no limit.
     *
     * @param queueTimeout zero for no limit, or more
     * @return this builder
     */
    public PoolBuilder queueTimeout(Duration queueTimeout) {
        return set(Setting.QUEUE_TIMEOUT, queueTimeout);
    }

    /**
     * Sets how long a task may run before it expires and is interrupted. By default there is no limit.
     *
     * @param runTimeout zero for no limit, or more
     * @return this builder
     */
    public PoolBuilder runTimeout(Duration runTimeout) {
        return set(Setting.RUN_TIMEOUT, runTimeout);
    }

    /**
     * Sets whether {@code cancel(true)} on the future of {@code submitCompletable} interrupts a running task. By default
     * it does not, as with any {@code CompletableFuture}. That of {@code submit} always does.
     *
     * @param interruptOnCancel whether it interrupts
     * @return this builder
     */
    public PoolBuilder interruptOnCancel(boolean interruptOnCancel) {
        return set(Setting.INTERRUPT_ON_CANCEL, interruptOnCancel);
    }

    /**
     * Sets when diagnosis calls a running task stuck. The default is 60 s.
     *
     * @param stuckAfter more than zero
     * @return this builder
     */
    public PoolBuilder stuckAfter(Duration stuckAfter) {
        return set(Setting.STUCK_AFTER, stuckAfter);
    }

    /**
     * Sets whether the starter publishes timers with buckets. By default it does not.
     *
     * @param histograms whether to publish them
     * @return this builder
     */
    public PoolBuilder histograms(boolean histograms) {
        return set(Setting.HISTOGRAMS, histograms);
    }

    /**
     * Supplies the queue, which excludes a queue type, a queue capacity and a queue timeout. It holds the program's own
     * tasks unless they have options, a decorator, a run timeout or a future of this pool. Go through {@code getQueue()}
     * to fill or drain it, or the pool cannot count those tasks.
     *
     * @param queue where tasks wait
     * @return this builder
     */
    public PoolBuilder queue(BlockingQueue<Runnable> queue) {
        definition.setQueue(Objects.requireNonNull(queue, "queue"));
        return this;
    }

    /**
     * Supplies the threads, whose names, kind and class loader are then the factory's affair.
     *
     * @param factory makes each worker's thread
     * @return this builder
     */
    public PoolBuilder threadFactory(ThreadFactory factory) {
        definition.setThreadFactory(Objects.requireNonNull(factory, "factory"));
        return this;
    }

    /**
     * Sets the context class loader of the pool's threads. The default is the loader of this class.
     *
     * @param loader the loader, or null for the system's
     * @return this builder
     */
    public PoolBuilder contextClassLoader(@Nullable ClassLoader loader) {
        definition.setClassLoader(loader);
        return this;
    }

    /**
     * Supplies a handler in place of a rejection policy. Each of the JDK's four is taken as the policy of the same
     * name, so that the futures of dropped tasks end.
     *
     * @param handler gets each task for which there is no room, and answers for its future
     * @return this builder
     */
    public PoolBuilder rejectionHandler(RejectedExecutionHandler handler) {
        definition.setHandler(Objects.requireNonNull(handler, "handler"));
        return this;
    }

    /**
     * Adds a listener.
     *
     * @param listener called after those added before it
     * @return this builder
     */
    public PoolBuilder listener(PoolListener listener) {
        definition.addListener(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    /**
     * Adds a decorator, outside those added before it. It is called on the submitter's thread with the
     * {@code Runnable} that {@code execute} was given, or with a {@code RunnableFuture} for a submitted task. What it
     * returns must run such a future before returning; otherwise the task fails.
     *
     * @param outer wraps each task
     * @return this builder
     */
    public PoolBuilder taskDecorator(UnaryOperator<Runnable> outer) {
        definition.addDecorator(Objects.requireNonNull(outer, "decorator"));
        return this;
    }

    /**
     * Sets what messages put before a setting's key when they say which to change.
     *
     * @param keyPrefix such as {@code pool.executors.mail.}
     * @return this builder
     */
    public PoolBuilder keyPrefix(String keyPrefix) {
        definition.setKeyPrefix(Objects.requireNonNull(keyPrefix, "keyPrefix"));
        return this;
    }

    /**
     * Builds the pool.
     *
     * @return a running pool
     * @throws InvalidSettingException if a value, or a combination of them, is refused
     */
    public PoolExecutor build() {
        return new PoolExecutor(this);
    }

    /**
     * Builds a pool that also runs tasks after a delay or periodically. Its {@code queue-capacity} bounds its timers
     * too, and its {@code growth} is threads-first unless that is set.
     *
     * @return the scheduler
     * @throws InvalidSettingException as {@link #build} does, and for any queue but the default kind
     */
    public PoolScheduler buildScheduler() {
        boolean before = definition.setSchedules(true);
        try {
            return new PoolScheduler(this);
        } finally {
            definition.setSchedules(before);
        }
    }

    /**
     * Works out the settings that {@link #build} would use.
     *
     * @return the given values, completed with defaults
     * @throws InvalidSettingException if a value, or a combination of them, is refused
     */
    public PoolSettings settings() {
        return definition.settings();
    }
}
