package dev.pool.core.settings;

import static dev.pool.core.settings.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pool.core.settings.Setting.BLOCK_TIMEOUT;
import static dev.pool.core.settings.Setting.CONTEXT;
import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.GROWTH;
import static dev.pool.core.settings.Setting.HISTOGRAMS;
import static dev.pool.core.settings.Setting.INTERRUPT_ON_CANCEL;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.PRESTART;
import static dev.pool.core.settings.Setting.QUEUE_CAPACITY;
import static dev.pool.core.settings.Setting.QUEUE_TIMEOUT;
import static dev.pool.core.settings.Setting.QUEUE_TYPE;
import static dev.pool.core.settings.Setting.REJECTION_POLICY;
import static dev.pool.core.settings.Setting.RUN_TIMEOUT;
import static dev.pool.core.settings.Setting.SHUTDOWN_TIMEOUT;
import static dev.pool.core.settings.Setting.STUCK_AFTER;
import static dev.pool.core.settings.Setting.THREAD_NAME_PREFIX;
import static dev.pool.core.settings.Setting.VIRTUAL_THREADS;

import java.time.Duration;
import java.util.Map;

/** Every default. Several follow from what was given, so each is settled once, when the pool is made. */
final class Defaults {
    private static final int PLATFORM_THREADS = 8;
    private static final int VIRTUAL_CONCURRENCY = 10_000;
    private static final int MOST_ADAPTIVE_THREADS = 256;
    private static final long HEAP_BYTES_PER_TASK = 8 * 1024;
    private static final int LARGEST_QUEUE = 1_000_000;

    private Defaults() {}

    /** Adds a value for each setting that {@code values} lacks. */
    static void fill(String pool, Map<Setting, Object> values) {
        boolean virtual = values.getOrDefault(VIRTUAL_THREADS, false).equals(true);
        values.put(VIRTUAL_THREADS, virtual);
        values.putIfAbsent(GROWTH, growth(values));
        fillSizes(values);
        fillQueue(values);

        values.putIfAbsent(PRESTART, false);
        values.putIfAbsent(KEEP_ALIVE, virtual ? Duration.ZERO : Duration.ofSeconds(60));
        boolean coreStays = Boolean.TRUE.equals(values.get(PRESTART)) || Duration.ZERO.equals(values.get(KEEP_ALIVE));
        values.putIfAbsent(ALLOW_CORE_THREAD_TIMEOUT, virtual || !coreStays);

        values.putIfAbsent(THREAD_NAME_PREFIX, pool + "-");
        values.putIfAbsent(REJECTION_POLICY, RejectionPolicy.ABORT);
        values.putIfAbsent(BLOCK_TIMEOUT, Duration.ofSeconds(30));
        values.putIfAbsent(CONTEXT, ContextMode.MDC);
        values.putIfAbsent(SHUTDOWN_TIMEOUT, Duration.ofSeconds(30));
        values.putIfAbsent(QUEUE_TIMEOUT, Duration.ZERO);
        values.putIfAbsent(RUN_TIMEOUT, Duration.ZERO);
        values.putIfAbsent(INTERRUPT_ON_CANCEL, false);
        values.putIfAbsent(STUCK_AFTER, Duration.ofSeconds(60));
        values.putIfAbsent(HISTOGRAMS, false);
    }

    /** Whoever names a maximum but no capacity wants those threads used, and the default queue would hardly fill. */
    private static Growth growth(Map<Setting, Object> given) {
        boolean sizedQueue = given.containsKey(QUEUE_CAPACITY) || given.get(QUEUE_TYPE) == QueueType.CUSTOM;
        return given.containsKey(MAX_SIZE) && !sizedQueue ? Growth.THREADS_FIRST : Growth.QUEUE_FIRST;
    }

    /** Needs the values of {@code growth} and {@code virtual-threads}. */
    static void fillSizes(Map<Setting, Object> values) {
        boolean virtual = Boolean.TRUE.equals(values.get(VIRTUAL_THREADS));
        if (values.get(GROWTH) == Growth.ADAPTIVE) {
            int core = (int) values.computeIfAbsent(CORE_SIZE, absent -> 1);
            values.putIfAbsent(MAX_SIZE, Math.max(core, virtual ? VIRTUAL_CONCURRENCY : MOST_ADAPTIVE_THREADS));
            return;
        }
        int usual = virtual ? VIRTUAL_CONCURRENCY : PLATFORM_THREADS;
        int max = Math.max(0, (int) values.getOrDefault(MAX_SIZE, usual));
        int core = (int) values.getOrDefault(CORE_SIZE, virtual ? max : Math.min(usual, max));
        values.put(CORE_SIZE, core);
        values.putIfAbsent(MAX_SIZE, Math.max(1, core));
    }

    private static void fillQueue(Map<Setting, Object> values) {
        boolean noRoom = Integer.valueOf(0).equals(values.get(QUEUE_CAPACITY));
        values.putIfAbsent(QUEUE_TYPE, noRoom ? QueueType.SYNCHRONOUS : QueueType.FIFO);
        int byHeap = (int) Math.min(LARGEST_QUEUE, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_TASK);
        values.putIfAbsent(QUEUE_CAPACITY, values.get(QUEUE_TYPE) == QueueType.SYNCHRONOUS ? 0 : byHeap);
    }
}
