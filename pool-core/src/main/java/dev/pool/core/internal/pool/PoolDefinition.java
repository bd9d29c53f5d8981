package dev.pool.core.internal.pool;

import dev.pool.core.PoolListener;
import dev.pool.core.internal.context.ContextCarrier;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.FifoBacklog;
import dev.pool.core.internal.order.ForeignBacklog;
import dev.pool.core.internal.order.PriorityBacklog;
import dev.pool.core.internal.support.PoolThreads;
import dev.pool.core.internal.task.JdkHandlers;
import dev.pool.core.internal.task.Rejection;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that a builder has been told about a pool. Not thread-safe. */
public final class PoolDefinition {
    private final String name;
    private final Map<Setting, Object> given = new EnumMap<>(Setting.class);
    private BiConsumer<Setting, Object> onSet = (setting, value) -> {};
    private @Nullable BlockingQueue<Runnable> queue;
    private @Nullable ThreadFactory threadFactory;
    private @Nullable ClassLoader loader = PoolDefinition.class.getClassLoader();

    final List<PoolListener> listeners = new ArrayList<>();
    String keyPrefix = "";
    boolean inline;
    boolean namesByOrigin;

    boolean schedules;

    @Nullable
    RejectedExecutionHandler handler;

    @Nullable
    UnaryOperator<Runnable> decorator;

    @Nullable
    ContextCarrier carrier;

    public PoolDefinition(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A pool's name is blank. Give it one for its threads and messages.");
        }
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** The values that have been set, which the caller may change. */
    public Map<Setting, Object> given() {
        return given;
    }

    public void set(Setting setting, Object value) {
        given.put(setting, value);
        onSet.accept(setting, value);
    }

    /** Reports each later call of {@link #set}, in place of any earlier observer. */
    public void onSet(BiConsumer<Setting, Object> observer) {
        this.onSet = observer;
    }

    public void setQueue(BlockingQueue<Runnable> queue) {
        this.queue = queue;
    }

    public boolean hasQueue() {
        return queue != null;
    }

    public void setThreadFactory(ThreadFactory threadFactory) {
        this.threadFactory = threadFactory;
    }

    public boolean hasThreadFactory() {
        return threadFactory != null;
    }

    public void setClassLoader(@Nullable ClassLoader loader) {
        this.loader = loader;
    }

    public void setKeyPrefix(String keyPrefix) {
        this.keyPrefix = keyPrefix;
    }

    /** Each of the JDK's four handlers stands for the policy of its name. */
    public void setHandler(RejectedExecutionHandler handler) {
        RejectionPolicy policy = JdkHandlers.policyOf(handler);
        this.handler = policy == null ? handler : null;
        if (policy != null) {
            set(Setting.REJECTION_POLICY, policy);
        }
    }

    public void addListener(PoolListener listener) {
        listeners.add(listener);
    }

    public void addDecorator(UnaryOperator<Runnable> outer) {
        UnaryOperator<Runnable> inner = decorator;
        decorator = inner == null ? outer : task -> outer.apply(inner.apply(task));
    }

    /** Replaces any earlier carrier. */
    public void carry(ContextCarrier carrier) {
        this.carrier = carrier;
    }

    /** Has the pool name a task without a name for its class. */
    public void nameByOrigin() {
        namesByOrigin = true;
    }

    /** Has the pool run every task on the thread that submits it. */
    public void runInline() {
        inline = true;
    }

    /** Says whether the pool is a scheduler, and returns what was said before. */
    public boolean setSchedules(boolean schedules) {
        boolean before = this.schedules;
        this.schedules = schedules;
        return before;
    }

    /** The given values, completed with defaults and validated. */
    public PoolSettings settings() {
        Map<Setting, Object> values = new EnumMap<>(given);
        if (handler != null && given.containsKey(Setting.REJECTION_POLICY)) {
            throw Rejection.handlerExcludes(name, given.get(Setting.REJECTION_POLICY));
        }
        if (queue != null) {
            refuseBesideQueue(Setting.QUEUE_TYPE);
            refuseBesideQueue(Setting.QUEUE_CAPACITY);
            values.put(Setting.QUEUE_TYPE, QueueType.CUSTOM);
            values.put(Setting.QUEUE_CAPACITY, (int)
                    Math.min(Integer.MAX_VALUE, (long) queue.size() + queue.remainingCapacity()));
        } else if (given.get(Setting.QUEUE_TYPE) == QueueType.CUSTOM) {
            throw new InvalidSettingException(
                    name,
                    Setting.QUEUE_TYPE,
                    QueueType.CUSTOM,
                    "it stands for a queue that the program supplies",
                    "Use fifo, priority, array, linked or synchronous.");
        }
        return schedules ? ofScheduler(values) : PoolSettings.of(name, values);
    }

    /** A firing never finds the queue full, so only a pool that takes threads first would reach its maximum. */
    private PoolSettings ofScheduler(Map<Setting, Object> values) {
        values.putIfAbsent(Setting.GROWTH, Growth.THREADS_FIRST);
        PoolSettings settings = PoolSettings.of(name, values);
        if (settings.queueType() != QueueType.FIFO) {
            Setting culprit = values.containsKey(Setting.QUEUE_TYPE) ? Setting.QUEUE_TYPE : Setting.QUEUE_CAPACITY;
            throw new InvalidSettingException(
                    name,
                    culprit,
                    settings.get(culprit),
                    "a scheduler keeps its timers and due tasks in a queue of its own",
                    culprit == Setting.QUEUE_TYPE ? "Use fifo, or leave it out." : "Use 1 or more.");
        }
        return settings;
    }

    private void refuseBesideQueue(Setting setting) {
        Object value = given.get(setting);
        if (value != null) {
            throw new InvalidSettingException(
                    name,
                    setting,
                    value,
                    "the program has given the pool a queue of its own",
                    "Remove " + setting.key() + " or the queue.");
        }
    }

    Backlog newBacklog(PoolSettings settings) {
        int capacity = settings.queueCapacity();
        return switch (settings.queueType()) {
            case FIFO -> new FifoBacklog(capacity);
            case PRIORITY -> new PriorityBacklog(capacity);
            case ARRAY -> new ForeignBacklog(new ArrayBlockingQueue<>(capacity), false);
            case LINKED -> new ForeignBacklog(new LinkedBlockingQueue<>(capacity), false);
            case SYNCHRONOUS -> new ForeignBacklog(new SynchronousQueue<>(), false);
            case CUSTOM -> new ForeignBacklog(Objects.requireNonNull(queue), true);
        };
    }

    ThreadFactory newThreadFactory(PoolSettings settings, PoolLog log) {
        if (threadFactory != null) {
            return threadFactory;
        }
        ThreadFactory blank = settings.virtualThreads() ? PoolThreads.virtual() : PoolThreads.platform(false);
        return new PoolThreads(blank, settings.threadNamePrefix(), loader, log);
    }
}
