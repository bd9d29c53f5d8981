package dev.pool.core.settings;

import static dev.pool.core.settings.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.GROWTH;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.PRESTART;
import static dev.pool.core.settings.Setting.QUEUE_CAPACITY;
import static dev.pool.core.settings.Setting.QUEUE_TIMEOUT;
import static dev.pool.core.settings.Setting.REJECTION_POLICY;
import static dev.pool.core.settings.Setting.STUCK_AFTER;
import static dev.pool.core.settings.Setting.THREAD_NAME_PREFIX;
import static dev.pool.core.settings.Setting.VIRTUAL_THREADS;

import java.time.Duration;

/** Every rule that settings must meet, alone and together. Each check throws {@link InvalidSettingException}. */
final class Rules {
    private static final int MOST_PLATFORM_THREADS = 32_768;
    private static final int MOST_VIRTUAL_THREADS = 1_000_000;
    private static final int LARGEST_ARRAY_QUEUE = 10_000_000;
    private static final int LONGEST_PREFIX = 256;

    private final PoolSettings settings;

    Rules(PoolSettings settings) {
        this.settings = settings;
    }

    /** What {@code ThreadPoolExecutor} demands, and all that a pool from a constructor must meet. */
    void checkJdkRules() {
        if (settings.coreSize() < 0) {
            throw refuse(CORE_SIZE, "it is negative", "Use 0 or more.");
        }
        if (settings.maxSize() < 1) {
            throw refuse(MAX_SIZE, "a pool needs a thread", "Use 1 or more.");
        }
        if (settings.coreSize() > settings.maxSize()) {
            throw refuse(
                    CORE_SIZE,
                    "it is above max-size (" + settings.maxSize() + ")",
                    "Lower core-size or raise max-size.");
        }
        for (Setting setting : Setting.values()) {
            if (settings.get(setting) instanceof Duration duration && duration.isNegative()) {
                throw refuse(setting, "it is negative", "Use a duration such as 30s.");
            }
        }
        if (settings.allowCoreThreadTimeout() && settings.keepAlive().isZero() && !settings.virtualThreads()) {
            throw refuse(
                    KEEP_ALIVE,
                    "with allow-core-thread-timeout, every thread would end as soon as it is idle",
                    "Use a longer keep-alive, or set allow-core-thread-timeout to false.");
        }
    }

    void checkBuiltPoolRules() {
        checkThreadLimit();
        checkQueue();
        if (settings.virtualThreads()) {
            checkVirtualThreads();
        }
        if (settings.stuckAfter().isZero()) {
            throw refuse(STUCK_AFTER, "every running task would be called stuck", "Use a duration such as 60s.");
        }
        if (settings.threadNamePrefix().length() > LONGEST_PREFIX) {
            throw refuse(THREAD_NAME_PREFIX, "it is over " + LONGEST_PREFIX + " characters long", "Shorten it.");
        }
    }

    /** Checks that a running pool can move from these settings to {@code next}. */
    void checkChangeTo(PoolSettings next) {
        QueueType type = settings.queueType();
        for (Setting setting : settings.differences(next)) {
            if (!setting.isLive()) {
                throw new Rules(next)
                        .refuse(setting, "it cannot change while the pool runs", "Configure it and restart.");
            }
            if (!settings.isLive(setting)) {
                throw new Rules(next)
                        .refuse(
                                setting,
                                "a queue of type " + SettingText.of(type) + " cannot be resized",
                                "Configure it and restart, or use queue-type fifo or priority.");
            }
        }
    }

    private void checkThreadLimit() {
        int limit = settings.virtualThreads() ? MOST_VIRTUAL_THREADS : MOST_PLATFORM_THREADS;
        String problem = "it is past the limit of " + limit + " threads";
        // Integer.MAX_VALUE is the JDK's way to say "no maximum". It is safe only behind a queue that must fill first.
        boolean noMaximum = settings.maxSize() == Integer.MAX_VALUE && settings.growth() == Growth.QUEUE_FIRST;
        if (settings.coreSize() > limit) {
            boolean followsMax = settings.virtualThreads() && settings.coreSize() == settings.maxSize();
            throw refuse(followsMax ? MAX_SIZE : CORE_SIZE, problem, "Use " + limit + " or fewer.");
        }
        if (settings.maxSize() > limit && !noMaximum) {
            throw refuse(MAX_SIZE, problem, "Use " + limit + " or fewer.");
        }
    }

    private void checkQueue() {
        QueueType type = settings.queueType();
        int capacity = settings.queueCapacity();
        if (capacity < 0) {
            throw refuse(QUEUE_CAPACITY, "it is negative", "Use 1 or more, or 0 for no queue.");
        }
        if (type == QueueType.SYNCHRONOUS && capacity > 0) {
            throw refuse(
                    QUEUE_CAPACITY, "a synchronous queue holds no task", "Remove queue-capacity or change queue-type.");
        }
        if (capacity == 0 && type != QueueType.SYNCHRONOUS && type != QueueType.CUSTOM) {
            throw refuse(
                    QUEUE_CAPACITY,
                    "0 means queue-type synchronous, and this pool's is " + SettingText.of(type),
                    "Use 1 or more, or configure queue-type synchronous.");
        }
        if (capacity == 0 && settings.growth() == Growth.ADAPTIVE) {
            throw refuse(
                    GROWTH,
                    "an adaptive pool sizes itself by the tasks that wait, and this one has no queue",
                    "Give it a queue-capacity, or use growth threads-first.");
        }
        if (type == QueueType.ARRAY && capacity > LARGEST_ARRAY_QUEUE) {
            throw refuse(
                    QUEUE_CAPACITY,
                    "an array queue is allocated in full, and its limit is " + LARGEST_ARRAY_QUEUE,
                    "Lower queue-capacity or use queue-type fifo.");
        }
        if (type == QueueType.PRIORITY && settings.rejectionPolicy() == RejectionPolicy.DISCARD_OLDEST) {
            throw refuse(
                    REJECTION_POLICY,
                    "the head of a priority queue is its most urgent task",
                    "Use another rejection-policy or queue-type fifo.");
        }
        if (type == QueueType.CUSTOM && !settings.queueTimeout().isZero()) {
            throw refuse(
                    QUEUE_TIMEOUT,
                    "the program's own queue does not keep when a task arrived",
                    "Remove queue-timeout, or use a queue-type instead of the queue.");
        }
    }

    private void checkVirtualThreads() {
        int java = Runtime.version().feature();
        if (java < 21) {
            throw refuse(
                    VIRTUAL_THREADS,
                    "virtual threads need Java 21 or later, and this is Java " + java,
                    "Upgrade Java or set virtual-threads to false.");
        }
        String problem = "a pool keeps no idle virtual threads";
        if (settings.prestart()) {
            throw refuse(PRESTART, problem, "Remove prestart or virtual-threads.");
        }
        if (!settings.keepAlive().isZero()) {
            throw refuse(KEEP_ALIVE, problem, "Remove keep-alive or virtual-threads.");
        }
        if (!settings.allowCoreThreadTimeout()) {
            throw refuse(ALLOW_CORE_THREAD_TIMEOUT, problem, "Remove allow-core-thread-timeout or virtual-threads.");
        }
    }

    private InvalidSettingException refuse(Setting setting, String problem, String fix) {
        return new InvalidSettingException(settings.name(), setting, settings.get(setting), problem, fix);
    }
}
