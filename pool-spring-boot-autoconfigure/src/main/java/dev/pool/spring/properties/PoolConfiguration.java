package dev.pool.spring.properties;

import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;
import static dev.pool.spring.properties.PoolProperties.SCHEDULER;

import dev.pool.core.settings.Setting;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.env.Environment;

/** What the application's configuration says of all pools at one moment. */
public final class PoolConfiguration {
    /** Under {@code spring.task.execution}: the keys of Boot's thread pool. */
    private static final Map<Setting, String> BOOT_KEYS = Map.of(
            Setting.CORE_SIZE, "pool.core-size",
            Setting.MAX_SIZE, "pool.max-size",
            Setting.KEEP_ALIVE, "pool.keep-alive",
            Setting.QUEUE_CAPACITY, "pool.queue-capacity",
            Setting.ALLOW_CORE_THREAD_TIMEOUT, "pool.allow-core-thread-timeout",
            Setting.THREAD_NAME_PREFIX, "thread-name-prefix");

    private static final Value BOOTS_PHASE_TIMEOUT = new Value(Duration.ofSeconds(30), null);

    private final Sources sources;
    private final PoolProperties properties;
    private final ConfiguredPool defaultPool;
    private final ConfiguredPool scheduler;
    private final Value phaseTimeout;
    private @Nullable String foreignValue;

    /** By folded name. */
    private final Map<String, ConfiguredPool> named = new LinkedHashMap<>();

    private PoolConfiguration(Sources sources) {
        this.sources = sources;
        Spellings spellings = new Spellings(sources);
        PoolBinder binder = new PoolBinder(spellings);
        properties = binder.properties;
        spellings.poolNames.forEach((prefix, name) -> named.put(
                Spellings.fold(name),
                new ConfiguredPool(name, PoolProperties.keyPrefix(name), binder.entriesUnder(prefix))));
        ConfiguredPool direct = new ConfiguredPool(DEFAULT_POOL, "pool.", binder.entriesUnder(Spellings.ROOT));
        defaultPool = binder.hasUnknownKeys() ? unlessForeign(direct) : direct;
        scheduler = new ConfiguredPool(
                SCHEDULER, "pool.scheduler.", binder.entriesUnder(Spellings.ROOT.append("scheduler")));
        Value phase = sources.read("spring.lifecycle.timeout-per-shutdown-phase", Duration.class);
        phaseTimeout = phase == null || ((Duration) phase.value()).isNegative() ? BOOTS_PHASE_TIMEOUT : phase;
    }

    /**
     * Reads {@code pool.*} afresh, from where Boot reads its own keys.
     *
     * @param environment the application's
     * @param beans its beans, once placeholder configurers have run
     * @return what the keys say now
     * @throws PoolConfigurationException if a key is unknown
     */
    public static PoolConfiguration bind(Environment environment, ListableBeanFactory beans) {
        return new PoolConfiguration(Sources.of(environment, beans));
    }

    /** In an application that shares the prefix, a value that no pool could read shows whose keys these are. */
    private ConfiguredPool unlessForeign(ConfiguredPool direct) {
        try {
            direct.read();
            return direct;
        } catch (PoolConfigurationException unreadable) {
            foreignValue = unreadable.problem();
            return ConfiguredPool.empty(DEFAULT_POOL);
        }
    }

    /** {@return the starter's own keys} */
    public PoolProperties properties() {
        return properties;
    }

    /** {@return why the keys directly under <code>pool</code> were taken for the application's own, if they were} */
    public Optional<String> foreignValue() {
        return Optional.ofNullable(foreignValue);
    }

    /** {@return the pools under <code>pool.executors</code>} */
    public List<ConfiguredPool> named() {
        return List.copyOf(named.values());
    }

    /** {@return the keys under <code>pool.scheduler</code>, of which there may be none} */
    public ConfiguredPool scheduler() {
        return scheduler;
    }

    /**
     * Says whether a key, if only a blank one, mentions a pool.
     *
     * @param name the pool's name, in any spelling
     * @return whether one does
     */
    public boolean declares(String name) {
        return named.containsKey(Spellings.fold(name)) || !pool(name).entries().isEmpty();
    }

    /**
     * Finds a pool's keys.
     *
     * @param name the pool's name, in any spelling
     * @return its configuration, which is empty if no key mentions the pool
     */
    public ConfiguredPool pool(String name) {
        if (name.equals(DEFAULT_POOL)) {
            return defaultPool;
        }
        if (name.equals(SCHEDULER) && !scheduler.entries().isEmpty()) {
            return scheduler;
        }
        ConfiguredPool pool = named.get(Spellings.fold(name));
        return pool != null ? new ConfiguredPool(name, pool.keyPrefix(), pool.entries()) : ConfiguredPool.empty(name);
    }

    /** {@return how long Boot waits for one phase of shutdown} */
    public Value phaseTimeout() {
        return phaseTimeout;
    }

    /** {@return the keys of Boot's thread pool that are set now, in a map that the caller may change} */
    public Map<Setting, Value> bootKeys() {
        return read("spring.task.execution.", BOOT_KEYS);
    }

    /** {@return the same for Boot's scheduler} */
    public Map<Setting, Value> bootSchedulerKeys() {
        return read(
                "spring.task.scheduling.",
                Map.of(Setting.CORE_SIZE, "pool.size", Setting.THREAD_NAME_PREFIX, "thread-name-prefix"));
    }

    private Map<Setting, Value> read(String prefix, Map<Setting, String> keys) {
        Map<Setting, Value> values = new EnumMap<>(Setting.class);
        keys.forEach(
                (setting, key) -> values.compute(setting, (same, none) -> sources.read(prefix + key, setting.type())));
        return values;
    }
}
