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
    public static final TaskOptions NONE = new TaskOptions(null, 0, null, null, null);

    private static final int LONGEST_NAME = 1024;

    final @Nullable String name;
    final int priority;
    final @Nullable Object key;
    final @Nullable Duration queueTimeout;
    final @Nullable Duration runTimeout;

    private TaskOptions(
            @Nullable String name,
            int priority,
            @Nullable Object key,
            @Nullable Duration queueTimeout,
            @Nullable Duration runTimeout) {
        this.name = name;
        this.priority = priority;
        this.key = key;
        this.queueTimeout = queueTimeout;
        this.runTimeout = runTimeout;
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
        return new TaskOptions(name, 0, null, null, null);
    }

    /**
     * Sets the priority. Any but 0 needs a pool with a {@code priority} queue.
     *
     * @param priority higher starts first, and equals in arrival order unless they are {@code Comparable}
     * @return the changed options
     */
    public TaskOptions withPriority(int priority) {
        return new TaskOptions(name, priority, key, queueTimeout, runTimeout);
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
        return new TaskOptions(name, priority, Objects.requireNonNull(key, "key"), queueTimeout, runTimeout);
    }

    /**
     * Replaces the pool's {@code queue-timeout} for this task.
     *
     * @param timeout how long it may wait to start; zero means no limit
     * @return the changed options
     */
    public TaskOptions withQueueTimeout(Duration timeout) {
        return new TaskOptions(name, priority, key, checked("queue", timeout), runTimeout);
    }

    /**
     * Replaces the pool's {@code run-timeout} for this task.
     *
     * @param timeout how long it may run before it is interrupted; zero means no limit
     * @return the changed options
     */
    public TaskOptions withRunTimeout(Duration timeout) {
        return new TaskOptions(name, priority, key, queueTimeout, checked("run", timeout));
    }

    private static Duration checked(String which, Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("A task's " + which + " timeout is negative (" + SettingText.of(timeout)
                    + "). Use a duration such as 30s, or zero for no limit.");
        }
        return timeout;
    }
}
