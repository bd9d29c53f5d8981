package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.Setting;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/** What the environment says of all pools at one moment. */
public final class PoolProperties {
    /** The name of the default pool, and of its bean. */
    public static final String DEFAULT_POOL = "applicationTaskExecutor";

    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w-]+");
    private static final String BOOT_PREFIX = "spring.task.execution.";

    /** Boot's keys that the default pool obeys. An EnumMap, since the maximum must be read before the capacity. */
    private static final Map<Setting, String> BOOT_KEYS = new EnumMap<>(Map.of(
            Setting.CORE_SIZE, "pool.core-size",
            Setting.MAX_SIZE, "pool.max-size",
            Setting.KEEP_ALIVE, "pool.keep-alive",
            Setting.QUEUE_CAPACITY, "pool.queue-capacity",
            Setting.ALLOW_CORE_THREAD_TIMEOUT, "pool.allow-core-thread-timeout",
            Setting.THREAD_NAME_PREFIX, "thread-name-prefix",
            Setting.SHUTDOWN_TIMEOUT, "shutdown.await-termination-period"));

    private final Map<String, ConfiguredPool> pools = new LinkedHashMap<>();
    private final @Nullable String defaultPoolKey;

    private PoolProperties(Environment environment) {
        PropertyScan scan = new PropertyScan(environment);
        defaultPoolKey = scan.defaultPool.entries.values().stream()
                .filter(entry -> !entry.text().isBlank())
                .map(Entry::key)
                .findFirst()
                .orElse(null);
        ConfiguredPool defaultPool = scan.defaultPool.read();
        Binder binder = Binder.get(environment);
        BOOT_KEYS.forEach((setting, key) -> {
            if (!defaultPool.has(setting)) {
                inherit(defaultPool, setting, BOOT_PREFIX + key, binder, environment);
            }
        });
        defaultPool.putIfAbsent(Setting.THREAD_NAME_PREFIX, "task-");
        pools.put(DEFAULT_POOL, defaultPool);
        scan.named.values().forEach(found -> pools.put(found.name, found.read()));
    }

    /**
     * Reads {@code pool.*} afresh, and for the default pool {@code spring.task.execution.*} where that is silent.
     *
     * @param environment the application's
     * @return what it says now
     * @throws PoolConfigurationException if a key is unknown or a value cannot be read
     */
    public static PoolProperties bind(Environment environment) {
        return new PoolProperties(environment);
    }

    /**
     * Reads {@code pool.enabled}, and no other key.
     *
     * @param environment the application's
     * @return whether the starter is on
     * @throws PoolConfigurationException if the value is neither true nor false
     */
    public static boolean isEnabled(Environment environment) {
        Bound enabled = Bound.of(Binder.get(environment), "pool.enabled", String.class);
        return enabled == null || enabled.value().toString().isBlank() || isOn(Entry.of(enabled.from(), environment));
    }

    /**
     * Says what stands before each of a pool's keys.
     *
     * @param pool the pool's name
     * @return such as {@code pool.executors.mail.}, with brackets around a name that Boot would not read without
     */
    public static String keyPrefix(String pool) {
        if (pool.equals(DEFAULT_POOL)) {
            return "pool.";
        }
        return PLAIN_NAME.matcher(pool).matches() ? "pool.executors." + pool + "." : "pool.executors[" + pool + "].";
    }

    /** {@return the default pool, whether or not the application has one, and then the named pools} */
    public List<ConfiguredPool> pools() {
        return List.copyOf(pools.values());
    }

    /** {@return the pools that keys under <code>pool</code> ask for: the default one only if one of its own is set} */
    public List<ConfiguredPool> declared() {
        return pools.values().stream()
                .filter(pool -> !pool.isDefault() || defaultPoolKey != null)
                .toList();
    }

    /**
     * Finds a pool's configuration.
     *
     * @param name the pool's name
     * @return its configuration, which is empty if no key mentions the pool
     */
    public ConfiguredPool pool(String name) {
        ConfiguredPool pool = pools.get(name);
        return pool != null ? pool : new ConfiguredPool(name);
    }

    /** {@return one of the default pool's keys under {@code pool} that is set, if any is} */
    public Optional<String> defaultPoolKey() {
        return Optional.ofNullable(defaultPoolKey);
    }

    static boolean isOn(Entry entry) {
        Boolean on = SettingParser.convert(entry.text().strip(), Boolean.class);
        if (on == null && !entry.text().isBlank()) {
            throw new PoolConfigurationException(
                    entry.key() + " = " + quote(entry.text()) + " is neither true nor false. " + entry.where(),
                    "Use true or false.");
        }
        return Boolean.TRUE.equals(on);
    }

    /** Boot's binder reads Boot's keys, so that they mean what they always have: there, a bare 500 is 500 ms. */
    private static void inherit(
            ConfiguredPool pool, Setting setting, String key, Binder binder, Environment environment) {
        Bound bound = Bound.of(binder, key, setting.type());
        if (bound != null && !bound.value().toString().isBlank()) {
            pool.inherit(setting, bound.value(), Entry.of(bound.from(), environment));
        }
    }

    private record Bound(Object value, ConfigurationProperty from) {
        static @Nullable Bound of(Binder binder, String key, Class<?> type) {
            @Nullable Bound[] bound = new Bound[1];
            try {
                binder.bind(key, Bindable.of(type), new BindHandler() {
                    @Override
                    public Object onSuccess(
                            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object value) {
                        ConfigurationProperty from = context.getConfigurationProperty();
                        bound[0] = from == null ? null : new Bound(value, from);
                        return value;
                    }
                });
            } catch (BindException unreadable) {
                ConfigurationProperty from = unreadable.getProperty();
                String found = from == null
                        ? ""
                        : " = " + quote(from.getValue().toString()) + ", set in " + from.getOrigin() + ",";
                throw new PoolConfigurationException(
                        key + found + " cannot be read.",
                        "Give a value of type " + type.getSimpleName() + ".",
                        unreadable);
            }
            return bound[0];
        }
    }
}
