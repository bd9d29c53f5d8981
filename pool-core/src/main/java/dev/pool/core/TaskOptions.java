package dev.pool.core;

import dev.pool.core.settings.SettingText;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a built pool should know about one task. Immutable, so one value can serve many tasks.
 *
 * <pre>{@code
 * pool.submit(TaskOptions.named("post").withKey(account).withRunTimeout(Duration.ofSeconds(5)), () -> post(entry));
 * }</pre>
 */
public final class TaskOptions {
    /** No name, no key, priority 0 and the pool's timeouts. */
    public static final TaskOptions NONE = new TaskOptions(null, 0, null, null, null, false);

    private static final int LONGEST_NAME = 1024;

    private final @Nullable String name;
    private final int priority;
    private final @Nullable Object key;
    private final @Nullable Duration queueTimeout;
    private final @Nullable Duration runTimeout;
    private final boolean endless;

    private TaskOptions(
            @Nullable String name,
            int priority,
            @Nullable Object key,
            @Nullable Duration queueTimeout,
            @Nullable Duration runTimeout,
            boolean endless) {
        this.name = name;
        this.priority = priority;
        this.key = key;
        this.queueTimeout = queueTimeout;
        this.runTimeout = runTimeout;
        this.endless = endless;
    }

    /**
     * Names a kind of task, for statistics, diagnosis and messages.
     *
     * @param name 1 to 1,024 characters; name the kind of work, not the instance
     * @return options with that name and nothing else
     */
    public static TaskOptions named(String name) {
        if (name.isEmpty() || name.length() > LONGEST_NAME) {
            throw new IllegalArgumentException("The task name " + SettingText.quote(name) + " has " + name.length()
                    + " characters. Use 1 to " + LONGEST_NAME + ".");
        }
        return new TaskOptions(name, 0, null, null, null, false);
    }

    /**
     * Sets the priority. Any but 0 needs a pool with a {@code priority} queue.
     *
     * @param priority higher starts first, and equals in arrival order unless they are {@code Comparable}
     * @return the changed options
     */
    public TaskOptions withPriority(int priority) {
        return new TaskOptions(name, priority, key, queueTimeout, runTimeout, endless);
    }

    /**
     * Orders the task by key: tasks with equal keys run one at a time, in submission order, and each sees the writes
     * of the one before. It needs a {@code fifo} queue, and neither caller-runs nor a user's rejection handler.
     *
     * @param key unchanging while the task is in the pool. Its {@code equals} runs on any thread under the queue's lock,
     *     and must not block; if it throws, the keys count as equal
     * @return the changed options
     */
    public TaskOptions withKey(Object key) {
        return new TaskOptions(name, priority, Objects.requireNonNull(key, "key"), queueTimeout, runTimeout, endless);
    }

    /**
     * Replaces the pool's {@code queue-timeout} for this task.
     *
     * @param timeout how long it may wait to start; zero means no limit
     * @return the changed options
     */
    public TaskOptions withQueueTimeout(Duration timeout) {
        return new TaskOptions(name, priority, key, checked("queue", timeout), runTimeout, endless);
    }

    /**
     * Replaces the pool's {@code run-timeout} for this task.
     *
     * @param timeout how long it may run before it is interrupted; zero means no limit
     * @return the changed options
     */
    public TaskOptions withRunTimeout(Duration timeout) {
        return new TaskOptions(name, priority, key, queueTimeout, checked("run", timeout), endless);
    }

    /**
     * Marks a loop that runs until it is stopped. It is never called stuck, has no part in sizing and is exempt from the
     * pool's {@code run-timeout}. The starter interrupts it when the pool begins to drain.
     *
     * @return the changed options
     */
    public TaskOptions endless() {
        return new TaskOptions(name, priority, key, queueTimeout, runTimeout, true);
    }

    /** {@return the name, or null if there is none} */
    public @Nullable String name() {
        return name;
    }

    /** {@return the priority} */
    public int priority() {
        return priority;
    }

    /** {@return the key, or null if there is none} */
    public @Nullable Object key() {
        return key;
    }

    /** {@return the task's own queue timeout, or null if the pool's applies} */
    public @Nullable Duration queueTimeout() {
        return queueTimeout;
    }

    /** {@return the task's own run timeout, or null if the pool's applies} */
    public @Nullable Duration runTimeout() {
        return runTimeout;
    }

    /** {@return whether the task is marked {@linkplain #endless() endless}} */
    public boolean isEndless() {
        return endless;
    }

    private static Duration checked(String which, Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("A task's " + which + " timeout is negative (" + SettingText.of(timeout)
                    + "). Use a duration such as 30s, or zero for no limit.");
        }
        return timeout;
    }
}
