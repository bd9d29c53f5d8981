package dev.pool.spring.tuning;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolConfigurationException;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;

/** Hands the keys to each pool's stack again when Spring Cloud has changed the environment. */
public final class RefreshListener implements SmartApplicationListener {
    /** Known by name, so that no version of Spring Cloud is compiled in. */
    public static final String EVENT = "org.springframework.cloud.context.environment.EnvironmentChangeEvent";

    private static final Log log = LogFactory.getLog(RefreshListener.class);

    private final SettingsStacks stacks;
    private final Supplier<PoolConfiguration> configuration;

    /**
     * Makes the listener.
     *
     * @param stacks those of the pools to retune
     * @param configuration reads the keys afresh
     */
    public RefreshListener(SettingsStacks stacks, Supplier<PoolConfiguration> configuration) {
        this.stacks = stacks;
        this.configuration = configuration;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type.getName().equals(EVENT);
    }

    /** The event's keys are no guide, since a placeholder can tie a pool to any of them. */
    @Override
    public synchronized void onApplicationEvent(ApplicationEvent event) {
        PoolConfiguration now;
        try {
            now = configuration.get();
        } catch (PoolConfigurationException invalid) {
            log.warn("A refresh has retuned no pool. " + invalid.getMessage());
            return;
        }
        Set<String> before = names(stacks.configuration());
        Set<String> after = names(now);
        for (SettingsStack stack : stacks.reconfigure(now)) {
            if (stack.existsByItsKeys() && !now.declares(stack.name())) {
                if (before.contains(stack.name())) {
                    log.warn("A refresh has removed pool " + quote(stack.name())
                            + ". It keeps its settings until a restart.");
                }
            } else {
                stack.refresh(now);
            }
        }
        for (String name : after) {
            if (!before.contains(name) && stacks.find(name).isEmpty()) {
                log.warn("A refresh has added pool " + quote(name) + ". Restart to create it.");
            }
        }
    }

    private static Set<String> names(PoolConfiguration configuration) {
        return configuration.named().stream().map(ConfiguredPool::name).collect(Collectors.toSet());
    }
}
