package dev.pool.spring.properties;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import java.util.EnumMap;
import java.util.Map;

/**
 * The keys under {@code pool} that one pool has been given, not yet read.
 *
 * @param name the pool's name, which is its bean's
 * @param keyPrefix what stands before each of its keys, such as {@code pool.executors.mail.}
 * @param entries the keys that are set
 */
public record ConfiguredPool(String name, String keyPrefix, Map<Setting, Entry> entries) {
    /**
     * Describes a pool that no key mentions.
     *
     * @param name the pool's name
     * @return its empty configuration
     */
    public static ConfiguredPool empty(String name) {
        return new ConfiguredPool(name, PoolProperties.keyPrefix(name), Map.of());
    }

    /** {@return whether this is the default pool} */
    public boolean isDefault() {
        return name.equals(PoolProperties.DEFAULT_POOL);
    }

    /**
     * Reads the values. Defaults are not filled in, nor rules checked.
     *
     * @return the values, in a map that the caller may change
     * @throws PoolConfigurationException if one cannot be read
     */
    public Map<Setting, Value> read() {
        Map<Setting, Value> values = new EnumMap<>(Setting.class);
        entries.forEach((setting, entry) -> {
            try {
                values.put(setting, new Value(SettingParser.parse(name, setting, entry.text()), entry));
            } catch (InvalidSettingException refused) {
                throw entry.blame(refused);
            }
        });
        return values;
    }
}
