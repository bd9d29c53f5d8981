package dev.pool.spring.tuning;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.internal.pool.PoolDefinition;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.Value;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Turns one pool's layers into a builder.
 *
 * @param keys names the pool and its keys
 * @param customizers the application's, in order
 */
record Resolver(ConfiguredPool keys, Baseline baseline, Consumer<PoolBuilder> customizers) {
    /** Fills the layers that come from configuration. */
    void load(Layers layers, PoolConfiguration configuration) {
        layers.at(Layer.DEFAULT).put(Setting.SHUTDOWN_TIMEOUT, configuration.phaseTimeout());
        if (baseline == Baseline.BOOT_POOL) {
            layers.replace(Layer.BOOT, configuration.bootKeys());
        } else if (baseline == Baseline.BOOT_SCHEDULER) {
            layers.replace(Layer.BOOT, configuration.bootSchedulerKeys());
        }
        layers.replace(Layer.KEYS, configuration.pool(keys.name()).read());
    }

    /** The values beneath the customizers, and all that follows from them. */
    Map<Setting, Object> values(Layers layers) {
        Map<Setting, Object> values = layers.flatten(Layer.DEFAULT, Layer.CUSTOMIZER);
        baseline.complete(values, layers.belowRuntime());
        return values;
    }

    /**
     * Calls the customizers, and notes in {@code layers} what they set.
     *
     * @param parts adds what the customizers may replace and is no setting, such as a thread factory
     */
    PoolBuilder builder(Layers layers, Consumer<PoolBuilder> parts) {
        layers.at(Layer.CUSTOMIZER).clear();
        PoolBuilder builder = PoolExecutor.builder(keys.name()).keyPrefix(keys.keyPrefix());
        PoolDefinition definition = Internals.of(builder);
        definition.onSet((setting, value) -> layers.put(Layer.SETTER, setting, value));
        parts.accept(builder);
        fill(definition, layers);
        definition.onSet((setting, value) -> layers.put(Layer.CUSTOMIZER, setting, value));
        customizers.accept(builder);
        definition.onSet((setting, value) -> {});
        fill(definition, layers); // What followed from the lower layers may not follow any more.
        return builder;
    }

    private void fill(PoolDefinition definition, Layers layers) {
        definition.given().clear();
        definition.given().putAll(values(layers));
        // The program's own queue replaces the capacity of Spring's, but contradicts a key.
        Layer capacity = layers.layerOf(Setting.QUEUE_CAPACITY);
        if (definition.hasQueue() && (capacity == Layer.DEFAULT || capacity == Layer.SETTER)) {
            definition.given().remove(Setting.QUEUE_CAPACITY);
        }
    }

    /** Blames the line that gave the refused value, if one did. */
    PoolConfigurationException explain(InvalidSettingException refused, Layers layers) {
        Value value = layers.strongest(refused.setting());
        if (value != null && value.entry() != null) {
            return value.entry().blame(refused);
        }
        String where =
                layers.layerOf(refused.setting()) == Layer.DEFAULT ? "That is its default." : "It was set in code.";
        return PoolConfigurationException.of(
                refused, keys.keyPrefix() + refused.setting().key(), refused.value(), where);
    }
}
