package dev.pool.spring.tuning;

import dev.pool.core.PoolBuilder;
import dev.pool.core.starter.Internals;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolProperties;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The stacks of one application context's pools, by name. */
public final class SettingsStacks {
    /** The name of this bean. */
    public static final String BEAN = "poolSettingsStacks";

    private final Consumer<PoolBuilder> customizers;
    private final Map<String, SettingsStack> stacks = new ConcurrentHashMap<>();
    private final boolean inline;
    private volatile PoolConfiguration configuration;

    /**
     * Starts with no pool.
     *
     * @param configuration the keys at startup
     * @param customizers applies the application's customizers to a builder
     */
    public SettingsStacks(PoolConfiguration configuration, Consumer<PoolBuilder> customizers) {
        this.configuration = configuration;
        this.inline = configuration.properties().inline();
        this.customizers = customizers;
    }

    /** {@return the keys as they were last read} */
    public PoolConfiguration configuration() {
        return configuration;
    }

    /**
     * Gives a stack its name, its keys and the customizers. From now on it follows a refresh, and can be found here.
     *
     * @param stack the stack of a pool that has yet to be built
     * @param name the pool's name
     * @param baseline what the pool stands in for
     */
    public void add(SettingsStack stack, String name, Baseline baseline) {
        PoolConfiguration now = configuration;
        // A scheduled job has no caller to run on.
        boolean onCaller = inline && !name.equals(PoolProperties.SCHEDULER);
        Consumer<PoolBuilder> last = builder -> Internals.of(builder).runInline();
        stack.join(new Resolver(now.pool(name), baseline, onCaller ? customizers.andThen(last) : customizers), now);
        stacks.put(name, stack);
    }

    /**
     * Finds the stack of a running pool.
     *
     * @param name the pool's name
     * @return its stack, or empty if there is no such pool
     */
    public Optional<SettingsStack> find(String name) {
        return Optional.ofNullable(stacks.get(name)).filter(SettingsStack::isRunning);
    }

    /**
     * Gets the stack of a pool that is known to belong to this context.
     *
     * @param name the pool's name
     * @return its stack
     */
    public SettingsStack get(String name) {
        return Objects.requireNonNull(stacks.get(name), name);
    }

    /** Returns the stacks of the running pools, for them to take the new keys too. */
    List<SettingsStack> reconfigure(PoolConfiguration configuration) {
        this.configuration = configuration;
        return stacks.values().stream().filter(SettingsStack::isRunning).toList();
    }
}
