package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import java.util.EnumMap;
import java.util.Map;

/** What the environment says of one pool, and where it says it. Defaults are not filled in, nor rules checked. */
public final class ConfiguredPool {
    private final String name;
    private final Map<Setting, Object> values = new EnumMap<>(Setting.class);
    private final Map<Setting, Entry> entries = new EnumMap<>(Setting.class);

    ConfiguredPool(String name) {
        this.name = name;
    }

    /** {@return the pool's name, which is its bean's} */
    public String name() {
        return name;
    }

    /** {@return whether this is the default pool} */
    public boolean isDefault() {
        return name.equals(PoolProperties.DEFAULT_POOL);
    }

    /** {@return what stands before each of this pool's keys, such as {@code pool.executors.mail.}} */
    public String keyPrefix() {
        return PoolProperties.keyPrefix(name);
    }

    /** {@return the configured values, in a map that the caller may change} */
    public Map<Setting, Object> values() {
        return new EnumMap<>(values);
    }

    /**
     * Adds the key as it was typed, and where, to a refusal of this pool's settings.
     *
     * @param refused the refusal
     * @return the same refusal in the terms of the application's configuration
     */
    public PoolConfigurationException explain(InvalidSettingException refused) {
        Setting setting = refused.setting();
        Entry entry = entries.get(setting);
        Object value = values.get(setting);
        boolean configured =
                entry != null && (value == null || SettingText.of(value).equals(refused.value()));
        String what = entry != null && configured
                ? entry.key() + " = " + quote(entry.text())
                : keyPrefix() + setting.key() + " = " + quote(refused.value());
        String where = entry != null && configured ? entry.where() : "That is its default, or was set in code.";
        return new PoolConfigurationException(
                "Pool " + quote(name) + " cannot take " + what + ": " + refused.problem() + ". " + where,
                refused.fix(),
                refused);
    }

    /**
     * Sets a value with the meaning that it has on Spring's executor, which starts threads beyond the core size only
     * once its queue is full, and has no maximum until it is given one.
     *
     * @param values the values given so far
     * @param setting the setting to add or replace
     * @param value its value
     */
    public static void putWithSpringsMeaning(Map<Setting, Object> values, Setting setting, Object value) {
        if (setting == Setting.MAX_SIZE && !values.containsKey(Setting.MAX_SIZE)) {
            values.putIfAbsent(Setting.GROWTH, Growth.QUEUE_FIRST);
        }
        if (setting == Setting.QUEUE_CAPACITY) {
            if (values.get(Setting.GROWTH) != Growth.THREADS_FIRST
                    && !Boolean.TRUE.equals(values.get(Setting.VIRTUAL_THREADS))) {
                values.putIfAbsent(Setting.MAX_SIZE, Integer.MAX_VALUE);
            }
            values.put(setting, Math.max(0, (int) value));
        } else {
            values.put(setting, value);
        }
    }

    /** A blank value leaves the setting unset, as it does everywhere in Boot. */
    void read(Setting setting, Entry entry) {
        if (entry.text().isBlank()) {
            return;
        }
        entries.put(setting, entry);
        try {
            values.put(setting, SettingParser.parse(name, setting, entry.text()));
        } catch (InvalidSettingException refused) {
            throw explain(refused);
        }
    }

    boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    void inherit(Setting setting, Object value, Entry entry) {
        entries.put(setting, entry);
        putWithSpringsMeaning(values, setting, value);
    }

    void putIfAbsent(Setting setting, Object value) {
        values.putIfAbsent(setting, value);
    }
}
