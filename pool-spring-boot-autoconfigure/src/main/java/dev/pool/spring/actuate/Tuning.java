package dev.pool.spring.actuate;

import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.spring.PoolTaskExecutor;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * One pool's two layers of values: the endpoint's overrides, and beneath them the configured ones.
 *
 * <p>The pool itself holds what is in force, so only what differs from that is kept here. Whatever the program has set,
 * through a customizer or a setter, thereby counts as configured. A setter that changes an overridden setting has the
 * last word, and ends that override.
 *
 * <p>A change that the pool refuses throws {@code InvalidSettingException}, and leaves the pool as it was.
 */
final class Tuning {
    private static final Log log = LogFactory.getLog(Tuning.class);

    private final PoolTaskExecutor pool;

    /** Guarded by this. Each has an entry in {@link #beneath}. */
    private final Map<Setting, Object> overrides = new EnumMap<>(Setting.class);

    /** Configured values that are not in force: hidden by an override, or refused so far. Guarded by this. */
    private final Map<Setting, Object> beneath = new EnumMap<>(Setting.class);

    Tuning(PoolTaskExecutor pool) {
        this.pool = pool;
    }

    /** The overridden settings, each with the value to which it would return. */
    synchronized Map<Setting, Object> overridden() {
        yieldToSetters();
        Map<Setting, Object> overridden = new EnumMap<>(beneath);
        overridden.keySet().retainAll(overrides.keySet());
        return overridden;
    }

    synchronized void override(Map<Setting, Object> values, String cause) {
        yieldToSetters();
        PoolSettings before = apply(values, cause);
        values.keySet().forEach(setting -> beneath.putIfAbsent(setting, before.get(setting)));
        overrides.putAll(values);
    }

    synchronized void restore(String cause) {
        yieldToSetters();
        apply(beneath, cause);
        overrides.clear();
        beneath.clear();
    }

    /** Takes newly configured values. If the pool refuses them, the next refresh or {@link #restore} tries again. */
    synchronized void configure(Map<Setting, Object> values, String cause) {
        yieldToSetters();
        beneath.putAll(values);
        Map<Setting, Object> uncovered = new EnumMap<>(beneath);
        uncovered.keySet().removeAll(overrides.keySet());
        apply(uncovered, cause);
        beneath.keySet().retainAll(overrides.keySet());
    }

    private void yieldToSetters() {
        PoolSettings now = pool.getThreadPoolExecutor().settings();
        for (Setting setting : Setting.values()) {
            if (overrides.containsKey(setting) && !now.get(setting).equals(overrides.get(setting))) {
                overrides.remove(setting);
                beneath.remove(setting);
            }
        }
    }

    /** Returns the settings that it replaced. */
    private PoolSettings apply(Map<Setting, Object> values, String cause) {
        AtomicReference<PoolSettings> replaced = new AtomicReference<>();
        PoolSettings after = pool.getThreadPoolExecutor().retune(now -> {
            replaced.set(now);
            return now.with(values);
        });
        PoolSettings before = Objects.requireNonNull(replaced.get());
        if (!before.equals(after)) {
            log.info("Pool " + SettingText.quote(after.name()) + " was retuned " + cause + ": "
                    + before.differences(after).stream()
                            .map(setting -> setting.key() + " " + SettingText.of(before.get(setting)) + " -> "
                                    + SettingText.of(after.get(setting)))
                            .collect(Collectors.joining(", ")));
        }
        return before;
    }
}
