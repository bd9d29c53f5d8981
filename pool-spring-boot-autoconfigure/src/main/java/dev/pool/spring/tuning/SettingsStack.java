package dev.pool.spring.tuning;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.PoolBuilder;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.Value;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One pool's settings, as a stack of {@link Layer}s. Every change comes through here and is written to its own layer,
 * so that the strongest always wins and a weaker one shows again when that is taken away.
 *
 * <p>The layers up to {@code CUSTOMIZER} are resolved together, as a pool is built, and defaults follow from them. The
 * two above lie on the result, and change only what they name.
 *
 * <p>All state is guarded by this. A change that the pool refuses throws, and leaves the pool and the stack as they were.
 */
public final class SettingsStack {
    private static final Log log = LogFactory.getLog(SettingsStack.class);

    private Resolver resolver;
    private Layers layers = new Layers();
    private Consumer<PoolBuilder> parts = builder -> {};

    /** Null until the pool is built, as is {@link #resolved}. */
    private @Nullable RunningPool pool;

    /** What the layers below {@code RUNTIME} come to. */
    private @Nullable PoolSettings resolved;

    /** Starts the stack of a pool that belongs to no application context yet. */
    public SettingsStack() {
        resolver = new Resolver(ConfiguredPool.empty("PoolTaskExecutor"), Baseline.SPRING, builder -> {});
    }

    /** {@return the pool's name} */
    public synchronized String name() {
        return resolver.keys().name();
    }

    /** {@return what stands before each of the pool's keys, such as <code>pool.executors.mail.</code>} */
    public synchronized String keyPrefix() {
        return resolver.keys().keyPrefix();
    }

    /**
     * Says who has decided a setting.
     *
     * @param setting which one
     * @return the strongest layer that gives it a value
     */
    public synchronized Layer layerOf(Setting setting) {
        return layers.layerOf(setting);
    }

    // ---- Building.

    /**
     * Names a pool that no context has taken in.
     *
     * @param name its bean's name
     */
    public synchronized void rename(String name) {
        resolver = new Resolver(ConfiguredPool.empty(name), resolver.baseline(), resolver.customizers());
    }

    synchronized void join(Resolver resolver, PoolConfiguration configuration) {
        resolver.load(layers, configuration);
        this.resolver = resolver;
    }

    /**
     * Gives a value to the next pool that is built, and leaves a running one alone.
     *
     * @param layer {@code BOOT} or {@code SETTER}
     * @param setting which one
     * @param value its value
     */
    public synchronized void put(Layer layer, Setting setting, Object value) {
        layers.put(layer, setting, value);
        layers.at(Layer.RUNTIME).remove(setting);
    }

    /**
     * Takes back what setters have said of a setting.
     *
     * @param setting which one
     */
    public synchronized void unset(Setting setting) {
        layers.at(Layer.SETTER).remove(setting);
        layers.at(Layer.RUNTIME).remove(setting);
    }

    /**
     * Works out one value as the next pool would have it, but for the customizers.
     *
     * @param setting which one
     * @return its value
     */
    public synchronized Object planned(Setting setting) {
        Map<Setting, Object> values = resolver.values(layers);
        Object given = values.get(setting);
        if (given != null) {
            return given;
        }
        try {
            return PoolSettings.of(name(), values).get(setting);
        } catch (InvalidSettingException betweenTwoSetters) {
            return PoolSettings.of(name(), Map.of()).get(setting);
        }
    }

    /**
     * Builds a pool from the stack, in place of any earlier one. Overrides end, and the program's values stay.
     *
     * @param parts adds to a builder what is no setting, before the customizers see it; a refresh calls it too
     * @param build makes the pool
     * @throws PoolConfigurationException if the settings are refused
     */
    public synchronized void start(Consumer<PoolBuilder> parts, Function<PoolBuilder, RunningPool> build) {
        Layers next = layers.belowRuntime();
        next.at(Layer.SETTER).putAll(layers.at(Layer.RUNTIME));
        next.at(Layer.DEFAULT).remove(Setting.GROWTH);
        try {
            pool = build.apply(resolver.builder(next, parts));
        } catch (InvalidSettingException refused) {
            throw resolver.explain(refused, next);
        }
        this.parts = parts;
        settle(next, pool.settings());
    }

    /** The default of {@code growth} stays as it is now: giving the queue a capacity must not stop a pool from growing. */
    private void settle(Layers next, PoolSettings settings) {
        next.put(Layer.DEFAULT, Setting.GROWTH, settings.growth());
        layers = next;
        resolved = settings;
    }

    synchronized boolean isRunning() {
        return pool != null;
    }

    synchronized boolean existsByItsKeys() {
        return resolver.baseline() == Baseline.POOL;
    }

    // ---- The program.

    /**
     * Takes a value from a setter. On a running pool it acts at once, and ends an override of the setting.
     *
     * @param setting one that a running pool can change
     * @param value its value
     */
    public synchronized void set(Setting setting, Object value) {
        if (pool == null) {
            put(Layer.SETTER, setting, value);
            return;
        }
        int floor = Objects.requireNonNull(resolved).maxSize();
        pool.retune(now -> {
            Map<Setting, Object> changes = new EnumMap<>(Map.of(setting, value));
            if (setting == Setting.CORE_SIZE && !hasMaximum(layers)) {
                changes.put(Setting.MAX_SIZE, Math.max(floor, (int) value));
            }
            return now.with(changes);
        });
        noteSet(setting, value);
    }

    /**
     * Lets the program change the running pool as it likes.
     *
     * @param change as for {@code PoolExecutor.retune}
     * @return the settings now in force
     */
    public synchronized PoolSettings retune(UnaryOperator<PoolSettings> change) {
        PoolSettings before = running().settings();
        PoolSettings after = running().retune(change);
        before.differences(after).forEach(setting -> noteSet(setting, after.get(setting)));
        return after;
    }

    /**
     * Notes a value that the program has put in force by other means.
     *
     * @param setting which one
     * @param value its value
     */
    public synchronized void noteSet(Setting setting, Object value) {
        layers.put(Layer.RUNTIME, setting, value);
        layers.at(Layer.OPERATOR).remove(setting);
    }

    /** Spring's executor has no maximum until it is given one, so any core size fits. */
    private static boolean hasMaximum(Layers layers) {
        return layers.layerOf(Setting.MAX_SIZE) != Layer.DEFAULT;
    }

    // ---- The operator.

    /**
     * Overrides live settings until {@link #restore}.
     *
     * @param values the new values
     * @param cause for the log, such as "by a POST"
     */
    public synchronized void override(Map<Setting, Object> values, String cause) {
        PoolSettings before = running().settings();
        apply(values, cause);
        values.forEach((setting, value) -> layers.put(Layer.OPERATOR, setting, value));
        // Sizes that were never set follow a change of growth, and a refresh must leave them as it does that.
        PoolSettings after = running().settings();
        before.differences(after).forEach(setting -> layers.put(Layer.OPERATOR, setting, after.get(setting)));
    }

    /**
     * Ends all overrides.
     *
     * @param cause for the log
     */
    public synchronized void restore(String cause) {
        apply(beneathOverrides(layers, Objects.requireNonNull(resolved)), cause);
        layers.at(Layer.OPERATOR).clear();
    }

    /** {@return the overridden settings, each with the value to which it would return} */
    public synchronized Map<Setting, Object> overridden() {
        Map<Setting, Object> values = beneathOverrides(layers, Objects.requireNonNull(resolved));
        values.keySet().retainAll(layers.at(Layer.OPERATOR).keySet());
        return values;
    }

    /** The value of each live setting. */
    private Map<Setting, Object> beneathOverrides(Layers layers, PoolSettings resolved) {
        Map<Setting, Object> values = resolved.toMap();
        Map<Setting, Object> runtime = layers.flatten(Layer.RUNTIME, Layer.RUNTIME);
        if (runtime.get(Setting.CORE_SIZE) instanceof Integer core && !hasMaximum(layers.belowRuntime())) {
            values.put(Setting.MAX_SIZE, Math.max(resolved.maxSize(), core));
        }
        values.putAll(runtime);
        PoolSettings now = running().settings();
        values.keySet().removeIf(setting -> !now.isLive(setting));
        return values;
    }

    // ---- A refresh.

    /** Takes new configuration, and logs what it cannot take. Values that clash with an override wait for its end. */
    synchronized void refresh(PoolConfiguration configuration) {
        Layers next = layers.copy();
        Map<Setting, Object> values;
        try {
            resolver.load(next, configuration);
            Set<Setting> changed = changed(next);
            if (keepWhatNeedsRestart(next, changed)) {
                return;
            }
            if (changed.contains(Setting.GROWTH)) {
                next.at(Layer.DEFAULT).remove(Setting.GROWTH);
            }
            PoolSettings settings = resolver.builder(next, parts).settings();
            values = beneathOverrides(next, settings);
            running().settings().with(values);
            settle(next, settings);
        } catch (InvalidSettingException refused) {
            warnOfRefusal(resolver.explain(refused, next).getMessage());
            return;
        } catch (PoolConfigurationException unreadable) {
            warnOfRefusal(unreadable.getMessage());
            return;
        }
        Set<Setting> overridden = layers.at(Layer.OPERATOR).keySet();
        values.keySet().removeAll(overridden);
        try {
            apply(values, "by a refresh");
        } catch (InvalidSettingException refused) {
            warnOfRefusal(refused.getMessage()
                    + (overridden.isEmpty()
                            ? ""
                            : " A DELETE ends the override of " + keys(overridden) + ", and tries again."));
        }
    }

    private Set<Setting> changed(Layers next) {
        Map<Setting, Object> before = layers.flatten(Layer.DEFAULT, Layer.KEYS);
        Map<Setting, Object> after = next.flatten(Layer.DEFAULT, Layer.KEYS);
        Set<Setting> changed = EnumSet.allOf(Setting.class);
        changed.removeIf(setting -> Objects.equals(before.get(setting), after.get(setting))
                && layers.layerOf(setting) == next.layerOf(setting));
        return changed;
    }

    /** Puts back what a running pool cannot take, so that no default follows from it. Says whether that was all. */
    private boolean keepWhatNeedsRestart(Layers next, Set<Setting> changed) {
        PoolSettings now = running().settings();
        Set<Setting> fixed = EnumSet.copyOf(changed);
        fixed.removeIf(now::isLive);
        for (Setting setting : fixed) {
            for (Layer layer : EnumSet.range(Layer.DEFAULT, Layer.KEYS)) {
                Value old = layers.at(layer).get(setting);
                next.at(layer).compute(setting, (same, fresh) -> old);
            }
        }
        if (!fixed.isEmpty()) {
            log.warn("A refresh has changed " + keys(fixed) + " of pool " + quote(name())
                    + ", which a running pool cannot take. Restart to apply it.");
        }
        return fixed.equals(changed);
    }

    private void warnOfRefusal(@Nullable String why) {
        log.warn("A refresh has not retuned pool " + quote(name()) + ". " + why);
    }

    private static String keys(Collection<Setting> settings) {
        return settings.stream().map(Setting::key).collect(Collectors.joining(", "));
    }

    // ---- The pool.

    private RunningPool running() {
        return Objects.requireNonNull(pool, "The pool has not been built.");
    }

    private void apply(Map<Setting, Object> values, String cause) {
        PoolSettings before = running().settings();
        PoolSettings after = running().retune(now -> now.with(values));
        if (!before.equals(after)) {
            log.info("Pool " + quote(name()) + " was retuned " + cause + ": "
                    + before.differences(after).stream()
                            .map(setting -> setting.key() + " " + SettingText.of(before.get(setting)) + " -> "
                                    + SettingText.of(after.get(setting)))
                            .collect(Collectors.joining(", ")));
        }
    }
}
