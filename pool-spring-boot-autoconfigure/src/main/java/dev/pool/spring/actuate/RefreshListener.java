package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.PoolProperties;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.core.env.Environment;

/**
 * Retunes the pools when Spring Cloud has changed the environment. Public only for the auto-configuration.
 *
 * <p>It works out the settings that a pool would start with under the old configuration and under the new, and applies
 * the difference. So derived defaults follow, values given in code keep their rank, and the rest is left alone.
 */
public final class RefreshListener implements SmartApplicationListener {
    /** Known by name, so that no version of Spring Cloud is compiled in. */
    public static final String EVENT = "org.springframework.cloud.context.environment.EnvironmentChangeEvent";

    private static final Log log = LogFactory.getLog(RefreshListener.class);

    private final Environment environment;
    private final Pools pools;
    private final Tunings tunings;
    private final PoolProperties atStartup;

    /** Each pool's last valid configuration, if a refresh has changed it. Guarded by this, as is {@link #names}. */
    private final Map<String, ConfiguredPool> latest = new HashMap<>();

    private Set<String> names;

    /**
     * Notes the configuration at startup.
     *
     * @param environment the application's
     * @param pools the pools to retune
     * @param tunings their overrides, which a refresh leaves in force
     */
    public RefreshListener(Environment environment, Pools pools, Tunings tunings) {
        this.environment = environment;
        this.pools = pools;
        this.tunings = tunings;
        this.atStartup = PoolProperties.bind(environment);
        this.names = names(atStartup);
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type.getName().equals(EVENT);
    }

    /** The event's keys are no guide, since a placeholder can tie a pool to any of them. */
    @Override
    public synchronized void onApplicationEvent(ApplicationEvent event) {
        PoolProperties now;
        try {
            now = PoolProperties.bind(environment);
        } catch (PoolConfigurationException invalid) {
            log.warn("A refresh has retuned no pool. " + invalid.getMessage());
            return;
        }
        for (ConfiguredPool configured : now.pools()) {
            pools.find(configured.name()).ifPresent(pool -> refresh(pool, configured));
        }
        warnOfAddedAndRemoved(names(now));
    }

    private void warnOfAddedAndRemoved(Set<String> now) {
        for (String name : now) {
            if (!names.contains(name) && pools.find(name).isEmpty()) {
                log.warn("A refresh has added pool " + quote(name) + ". Restart to create it.");
            }
        }
        for (String name : names) {
            if (!now.contains(name)
                    && pools.find(name).filter(pool -> !pool.isDefaultPool()).isPresent()) {
                log.warn("A refresh has removed pool " + quote(name) + ". It keeps its settings until a restart.");
            }
        }
        names = now;
    }

    private static Set<String> names(PoolProperties properties) {
        return properties.declared().stream().map(ConfiguredPool::name).collect(Collectors.toSet());
    }

    private void refresh(PoolTaskExecutor pool, ConfiguredPool configured) {
        String name = pool.getPoolName();
        ConfiguredPool previous = latest.getOrDefault(name, atStartup.pool(name));
        if (previous.values().equals(configured.values())) {
            return;
        }
        try {
            Map<Setting, Object> changes = changes(pool, previous, configured);
            latest.put(name, configured);
            warnOfRestart(pool, configured);
            tunings.of(pool).configure(changes, "by a refresh");
        } catch (InvalidSettingException refused) {
            log.warn("A refresh has not retuned pool " + quote(name) + ". " + explain(refused, pool, configured));
        }
    }

    /** Values that are valid on their own may still clash with an override. */
    private String explain(InvalidSettingException refused, PoolTaskExecutor pool, ConfiguredPool configured) {
        Set<Setting> overridden = tunings.of(pool).overridden().keySet();
        if (overridden.isEmpty() || !configured.equals(latest.get(pool.getPoolName()))) {
            return String.valueOf(configured.explain(refused).getMessage());
        }
        return refused.getMessage() + " A DELETE ends the override of " + keys(overridden) + ", and tries again.";
    }

    private static String keys(Collection<Setting> settings) {
        return settings.stream().map(Setting::key).collect(Collectors.joining(", "));
    }

    private Map<Setting, Object> changes(PoolTaskExecutor pool, ConfiguredPool previous, ConfiguredPool configured) {
        PoolSettings before = pool.settingsUnder(withoutRestart(pool, previous));
        PoolSettings after = pool.settingsUnder(withoutRestart(pool, configured));
        Map<Setting, Object> changes = new EnumMap<>(Setting.class);
        before.differences(after).stream()
                .filter(after::isLive)
                .forEach(setting -> changes.put(setting, after.get(setting)));
        // Its default is settled at startup: giving the queue a capacity must not stop a pool from growing.
        if (differs(Setting.GROWTH, previous, configured)) {
            changes.put(Setting.GROWTH, after.growth());
        } else {
            changes.remove(Setting.GROWTH);
        }
        return changes;
    }

    /** The configured values, with those that cannot change as they were, so that no default follows from them. */
    private Map<Setting, Object> withoutRestart(PoolTaskExecutor pool, ConfiguredPool configured) {
        Map<Setting, Object> started = atStartup.pool(pool.getPoolName()).values();
        Map<Setting, Object> values = configured.values();
        needingRestart(pool, configured).forEach(setting -> values.compute(setting, (key, next) -> started.get(key)));
        return values;
    }

    private void warnOfRestart(PoolTaskExecutor pool, ConfiguredPool configured) {
        List<Setting> settings = needingRestart(pool, configured);
        if (!settings.isEmpty()) {
            log.warn("A refresh has changed " + keys(settings) + " of pool " + quote(pool.getPoolName())
                    + ", which a running pool cannot take. Restart to apply it.");
        }
    }

    private List<Setting> needingRestart(PoolTaskExecutor pool, ConfiguredPool configured) {
        PoolSettings running = pool.getThreadPoolExecutor().settings();
        ConfiguredPool started = atStartup.pool(pool.getPoolName());
        return Arrays.stream(Setting.values())
                .filter(setting -> !running.isLive(setting) && differs(setting, started, configured))
                .toList();
    }

    private static boolean differs(Setting setting, ConfiguredPool one, ConfiguredPool other) {
        return !Objects.equals(one.values().get(setting), other.values().get(setting));
    }
}
