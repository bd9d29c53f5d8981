package dev.pool.spring.tuning;

import static dev.pool.core.settings.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.GROWTH;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.PRESTART;
import static dev.pool.core.settings.Setting.QUEUE_CAPACITY;
import static dev.pool.core.settings.Setting.QUEUE_TYPE;
import static dev.pool.core.settings.Setting.THREAD_NAME_PREFIX;
import static dev.pool.core.settings.Setting.VIRTUAL_THREADS;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import java.util.Map;
import java.util.Set;

/** What a pool stands in for, which decides the defaults where they are not a plain pool's. */
public enum Baseline {
    /** Nothing: it is a named pool. */
    POOL,
    /** Boot's thread pool, whose keys it obeys. */
    BOOT_POOL,
    /** Boot's scheduler, whose keys it obeys. */
    BOOT_SCHEDULER,
    /** Boot's executor with a thread for each task. */
    BOOT_THREAD_PER_TASK,
    /** A {@code ThreadPoolTaskExecutor} that the application has made. */
    SPRING;

    /** The settings that mean nothing on virtual threads, of which none is ever idle. */
    public static final Set<Setting> FOR_IDLE_THREADS = Set.of(KEEP_ALIVE, PRESTART, ALLOW_CORE_THREAD_TIMEOUT);

    /** The most virtual threads that a pool can have, which is no limit in effect. */
    public static final int VIRTUAL_THREADS_LIMIT = 1_000_000;

    private static final Set<Object> UNBOUNDED_QUEUES = Set.of(QueueType.FIFO, QueueType.PRIORITY, QueueType.LINKED);

    /** Adds what follows from the given values, which {@code layers} has ranked. */
    void complete(Map<Setting, Object> values, Layers layers) {
        boolean virtual = values.getOrDefault(VIRTUAL_THREADS, false).equals(true);
        boolean springsMax = layers.layerOf(MAX_SIZE).hasSpringsMeaning() && !layers.has(Layer.KEYS, MAX_SIZE);
        boolean springsQueue = layers.layerOf(QUEUE_CAPACITY).hasSpringsMeaning();
        // Spring's executor starts threads beyond the core size only once its queue is full.
        if (springsMax) {
            values.putIfAbsent(GROWTH, Growth.QUEUE_FIRST);
        }
        if (springsQueue) {
            values.computeIfPresent(QUEUE_CAPACITY, (setting, capacity) -> Math.max(0, (int) capacity));
        }
        // And it has no maximum until it is given one.
        if (!virtual && (springsQueue || this == SPRING) && growsQueueFirst(values)) {
            if (values.putIfAbsent(MAX_SIZE, Integer.MAX_VALUE) == null) {
                values.put(GROWTH, Growth.QUEUE_FIRST);
            }
        }
        switch (this) {
            case POOL -> {}
            case BOOT_POOL -> values.putIfAbsent(THREAD_NAME_PREFIX, "task-");
            case BOOT_SCHEDULER -> values.putIfAbsent(THREAD_NAME_PREFIX, "scheduling-");
            case BOOT_THREAD_PER_TASK -> completeThreadPerTask(values, virtual, layers);
            case SPRING -> completeAsSpring(values, virtual);
        }
    }

    private static boolean growsQueueFirst(Map<Setting, Object> values) {
        return values.getOrDefault(GROWTH, Growth.QUEUE_FIRST) == Growth.QUEUE_FIRST;
    }

    private static boolean hasFixedSizes(Map<Setting, Object> values) {
        return growsQueueFirst(values) || values.get(GROWTH) == Growth.THREADS_FIRST;
    }

    private static void completeThreadPerTask(Map<Setting, Object> values, boolean virtual, Layers layers) {
        if (virtual && hasFixedSizes(values)) {
            values.putIfAbsent(MAX_SIZE, VIRTUAL_THREADS_LIMIT);
        }
        // Boot ignores its own such keys too, so that one file serves with its virtual threads on and off.
        if (layers.layerOf(VIRTUAL_THREADS) == Layer.BOOT && virtual) {
            values.keySet().removeAll(FOR_IDLE_THREADS);
        }
    }

    private static void completeAsSpring(Map<Setting, Object> values, boolean virtual) {
        if (!values.containsKey(QUEUE_CAPACITY)) {
            // A maximum from a key asks for those threads, and would be out of reach behind an unbounded queue.
            values.putIfAbsent(GROWTH, values.containsKey(MAX_SIZE) ? Growth.THREADS_FIRST : Growth.QUEUE_FIRST);
            if (UNBOUNDED_QUEUES.contains(values.getOrDefault(QUEUE_TYPE, QueueType.FIFO))) {
                values.put(QUEUE_CAPACITY, Integer.MAX_VALUE);
            }
        }
        if (!virtual) {
            values.putIfAbsent(CORE_SIZE, 1);
            values.putIfAbsent(ALLOW_CORE_THREAD_TIMEOUT, false);
        }
    }
}
