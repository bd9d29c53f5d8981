package dev.pool.core.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The keys of a pool's settings. {@link PoolSettings} holds their values, defaults and rules. */
public enum Setting {
    /** Threads started before any task is queued. */
    CORE_SIZE(Integer.class, true),
    /** The most threads. */
    MAX_SIZE(Integer.class, true),
    /** How long a thread that may retire stays idle first. */
    KEEP_ALIVE(Duration.class, true),
    /** Where tasks wait. */
    QUEUE_TYPE(QueueType.class, false),
    /** The most waiting tasks. Live on the {@code fifo} and {@code priority} queues. */
    QUEUE_CAPACITY(Integer.class, true),
    /** The start of each thread's name. */
    THREAD_NAME_PREFIX(String.class, false),
    /** What becomes of a task for which there is no room. */
    REJECTION_POLICY(RejectionPolicy.class, true),
    /** How long the {@code block} policy waits before it rejects. */
    BLOCK_TIMEOUT(Duration.class, true),
    /** Whether idle core threads retire too. */
    ALLOW_CORE_THREAD_TIMEOUT(Boolean.class, true),
    /** Whether the core threads start with the pool. */
    PRESTART(Boolean.class, false),
    /** When threads beyond the core size start. */
    GROWTH(Growth.class, true),
    /** What the starter carries into a task. */
    CONTEXT(ContextMode.class, false),
    /** How long the starter lets the pool drain at shutdown. */
    SHUTDOWN_TIMEOUT(Duration.class, false),
    /** Whether tasks run on virtual threads. */
    VIRTUAL_THREADS(Boolean.class, false),
    /** How long a task may wait to start. Zero means no limit. */
    QUEUE_TIMEOUT(Duration.class, true),
    /** How long a task may run. Zero means no limit. */
    RUN_TIMEOUT(Duration.class, true),
    /** Whether {@code cancel(true)} on a {@code CompletableFuture} of the pool interrupts its task. */
    INTERRUPT_ON_CANCEL(Boolean.class, false),
    /** When diagnosis calls a running task stuck. */
    STUCK_AFTER(Duration.class, true),
    /** Whether the starter publishes timers with buckets. */
    HISTOGRAMS(Boolean.class, false);

    private final Class<?> type;
    private final boolean live;
    private final String key = SettingText.of(this);
    private final String camelKey = Pattern.compile("-(.)")
            .matcher(key)
            .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));

    Setting(Class<?> type, boolean live) {
        this.type = type;
        this.live = live;
    }

    /**
     * Finds a setting however its key is cased and separated.
     *
     * @param spelling such as {@code core-size}, {@code coreSize} or {@code CORE_SIZE}
     * @return the setting, or empty if there is none
     */
    public static Optional<Setting> find(String spelling) {
        String letters = spelling.replace("-", "").replace("_", "");
        return Arrays.stream(values())
                .filter(setting -> setting.camelKey.equalsIgnoreCase(letters))
                .findFirst();
    }

    /** {@return the key as in YAML, such as {@code core-size}} */
    public String key() {
        return key;
    }

    /** {@return the key as in JSON and on the builder, such as {@code coreSize}} */
    public String camelKey() {
        return camelKey;
    }

    /** {@return the class of this setting's values} */
    public Class<?> type() {
        return type;
    }

    /** {@return whether it can change while a pool runs} */
    public boolean isLive() {
        return live;
    }
}
