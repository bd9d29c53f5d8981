package dev.pool.spring.tuning;

import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.Value;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What each {@link Layer} says of each setting. Not thread-safe. */
final class Layers {
    private final Map<Layer, Map<Setting, Value>> layers = new EnumMap<>(Layer.class);

    Layers() {
        for (Layer layer : Layer.values()) {
            layers.put(layer, new EnumMap<>(Setting.class));
        }
    }

    Layers copy() {
        Layers copy = new Layers();
        layers.forEach(copy::replace);
        return copy;
    }

    /** The layer itself, which the caller may change. */
    Map<Setting, Value> at(Layer layer) {
        return Objects.requireNonNull(layers.get(layer));
    }

    void replace(Layer layer, Map<Setting, Value> values) {
        at(layer).clear();
        at(layer).putAll(values);
    }

    void put(Layer layer, Setting setting, Object value) {
        at(layer).put(setting, new Value(value, null));
    }

    boolean has(Layer layer, Setting setting) {
        return at(layer).containsKey(setting);
    }

    /** The strongest layer that speaks of the setting. */
    Layer layerOf(Setting setting) {
        Layer strongest = Layer.DEFAULT;
        for (Layer layer : Layer.values()) {
            strongest = has(layer, setting) ? layer : strongest;
        }
        return strongest;
    }

    @Nullable
    Value strongest(Setting setting) {
        return at(layerOf(setting)).get(setting);
    }

    /** The strongest value of each setting among the layers from {@code weakest} to {@code strongest}. */
    Map<Setting, Object> flatten(Layer weakest, Layer strongest) {
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        layers.forEach((layer, given) -> {
            if (layer.compareTo(weakest) >= 0 && layer.compareTo(strongest) <= 0) {
                given.forEach((setting, value) -> values.put(setting, value.value()));
            }
        });
        return values;
    }

    /** What a pool is built from: a copy without the layers that speak only to a running pool. */
    Layers belowRuntime() {
        Layers below = copy();
        below.at(Layer.RUNTIME).clear();
        below.at(Layer.OPERATOR).clear();
        return below;
    }
}
