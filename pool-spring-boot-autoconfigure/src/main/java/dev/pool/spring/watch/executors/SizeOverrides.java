package dev.pool.spring.watch.executors;

import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static java.util.stream.Collectors.joining;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * An operator's changes to the sizes of a watched executor. The executor holds what is in force, so a size that the
 * application sets afterwards has the last word, and ends that override.
 *
 * <p>A change that is refused throws {@link InvalidSettingException}, and leaves the executor as it was.
 */
public final class SizeOverrides {
    private static final Log LOG = LogFactory.getLog(SizeOverrides.class);

    /** Jetty starts its core threads at once, so a slip of the finger could exhaust the machine. */
    private static final int MOST_CORE_THREADS = 10_000;

    private record Change(int original, int value) {}

    private final WatchedExecutor executor;

    /** Guarded by {@code this}. */
    private final Map<Setting, Change> changes = new EnumMap<>(Setting.class);

    SizeOverrides(WatchedExecutor executor) {
        this.executor = executor;
    }

    /** {@return the overridden sizes, each with the value to which it would return} */
    public synchronized Map<Setting, Object> overridden() {
        Map<Setting, Object> originals = new EnumMap<>(Setting.class);
        if (!changes.isEmpty()) {
            sizesInForce();
            changes.forEach((size, change) -> originals.put(size, change.original()));
        }
        return originals;
    }

    /**
     * Changes sizes together.
     *
     * @param values the new values
     * @param cause for the log, such as "by a POST"
     */
    public synchronized void override(Map<Setting, Object> values, String cause) {
        values.forEach(this::checkAlone);
        Map<Setting, Integer> before = sizesInForce();
        apply(before, values, cause);
        values.forEach((size, value) -> changes.merge(
                size,
                new Change(Objects.requireNonNull(before.get(size)), (int) value),
                (first, next) -> new Change(first.original(), next.value())));
    }

    /**
     * Returns to the application's own sizes.
     *
     * @param cause for the log, such as "by a DELETE"
     */
    public synchronized void restore(String cause) {
        apply(sizesInForce(), overridden(), cause);
        changes.clear();
    }

    /** Also ends the overrides that are no longer in force. */
    private Map<Setting, Integer> sizesInForce() {
        Map<Setting, Object> settings = executor.snapshot().settings();
        Map<Setting, Integer> sizes = new EnumMap<>(Setting.class);
        executor.live().forEach(size -> sizes.put(size, (Integer) settings.get(size)));
        changes.entrySet()
                .removeIf(change -> !Objects.equals(
                        sizes.get(change.getKey()), change.getValue().value()));
        return sizes;
    }

    private void checkAlone(Setting setting, Object value) {
        List<Setting> live = executor.live();
        if (!live.contains(setting)) {
            String fix = live.isEmpty()
                    ? "Change it in the code and restart."
                    : live.stream().map(Setting::camelKey).collect(joining(" and ", "Change only ", "."));
            throw refusal(setting, value, "it is not a live setting of a watched " + executor.type(), fix);
        }
        int least = setting == CORE_SIZE && live.contains(MAX_SIZE) ? 0 : 1;
        if ((int) value < least) {
            throw refusal(setting, value, "it is below " + least, "Use " + least + " or more.");
        }
        if (setting == CORE_SIZE && (int) value > MOST_CORE_THREADS) {
            throw refusal(setting, value, "it is above " + MOST_CORE_THREADS, "Use fewer threads.");
        }
    }

    private void apply(Map<Setting, Integer> before, Map<Setting, Object> values, String cause) {
        Map<Setting, Integer> after = new EnumMap<>(before);
        values.forEach((size, value) -> after.put(size, (Integer) value));
        int core = after.getOrDefault(CORE_SIZE, 0);
        int max = after.getOrDefault(MAX_SIZE, Integer.MAX_VALUE);
        if (core > max) {
            throw values.containsKey(CORE_SIZE)
                    ? refusal(CORE_SIZE, core, "it is above max-size (" + max + ")", "Raise max-size with it.")
                    : refusal(MAX_SIZE, max, "it is below core-size (" + core + ")", "Lower core-size with it.");
        }
        // The core size may at no moment exceed the maximum.
        boolean maxFirst = max >= before.getOrDefault(CORE_SIZE, 0);
        List<Setting> changed = new ArrayList<>(maxFirst ? List.of(MAX_SIZE, CORE_SIZE) : List.of(CORE_SIZE, MAX_SIZE));
        changed.removeIf(size -> Objects.equals(before.get(size), after.get(size)));
        for (Setting size : changed) {
            int value = Objects.requireNonNull(after.get(size));
            try {
                executor.resize(size, value);
            } catch (RuntimeException refused) {
                Setting first = changed.get(0);
                if (first != size) {
                    executor.resize(first, Objects.requireNonNull(before.get(first)));
                }
                String reason = SettingText.quote(String.valueOf(refused.getMessage()));
                throw refusal(size, value, executor.type() + " refused it with " + reason, "Try another size.");
            }
        }
        if (!changed.isEmpty()) {
            LOG.info("Pool " + SettingText.quote(executor.name()) + " was retuned " + cause + ": "
                    + changed.stream()
                            .sorted()
                            .map(size -> size.key() + " " + before.get(size) + " -> " + after.get(size))
                            .collect(joining(", ")));
        }
    }

    private InvalidSettingException refusal(Setting setting, Object value, String problem, String fix) {
        return new InvalidSettingException(executor.name(), setting, value, problem, fix);
    }
}
