package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;
import static dev.pool.spring.properties.Spellings.ROOT;

import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.Spellings.Line;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;

/**
 * Binds {@link PoolProperties} and {@link PoolKeys}, and refuses the keys that neither declares. A pool's values are
 * taken as text, with their origins, and read when the pool is made: keys that no pool uses may be the application's.
 */
final class PoolBinder implements BindHandler {
    final PoolProperties properties;

    /** The lines that the binder has not asked for. */
    private final Map<ConfigurationPropertyName, Line> unbound;

    private final Map<ConfigurationPropertyName, Map<Setting, Entry>> entriesByPrefix = new HashMap<>();
    private @Nullable Entry notBoolean;

    PoolBinder(Spellings spellings) {
        unbound = new LinkedHashMap<>(spellings.lines);
        Binder binder = new Binder(spellings);
        binder.bind(ROOT, Bindable.of(PoolKeys.class), this);
        properties = binder.bindOrCreate(ROOT, Bindable.of(PoolProperties.class), this);
        if (notBoolean != null) {
            throw notBoolean.notBoolean();
        }
        unbound.values().removeIf(Line::shared);
        if (hasUnknownKeys() && !properties.ignoreUnknownKeys()) {
            throw unknown(unbound.values().iterator().next());
        }
    }

    /** The keys that are set directly under a prefix. A blank value leaves a key unset, as everywhere in Boot. */
    Map<Setting, Entry> entriesUnder(ConfigurationPropertyName prefix) {
        return entriesByPrefix.getOrDefault(prefix, Map.of());
    }

    boolean hasUnknownKeys() {
        return !unbound.isEmpty();
    }

    @Override
    public <T> @Nullable Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
        Line line = unbound.get(name);
        if (line == null) {
            return target;
        }
        if (line.entry().text().isBlank()) {
            unbound.remove(name);
            return target;
        }
        Setting setting = Setting.find(name.getLastElement(Form.UNIFORM)).orElse(null);
        if (setting != null && target.getType().toClass() == setting.type()) {
            entriesByPrefix
                    .computeIfAbsent(name.getParent(), prefix -> new EnumMap<>(Setting.class))
                    .put(setting, line.entry());
            unbound.remove(name);
            return null;
        }
        return target;
    }

    @Override
    public Object onSuccess(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
        if (result instanceof Boolean) {
            unbound.remove(name);
        }
        return result;
    }

    /** What fails to bind, as does a value where a heading belongs, stays unbound and is reported afterwards. */
    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) {
        Line line = unbound.get(name);
        if (line != null && target.getType().toClass() == boolean.class) {
            notBoolean = line.entry();
        }
        return null;
    }

    private static PoolConfigurationException unknown(Line line) {
        Entry entry = line.entry();
        String nearest = nearest(line.word());
        String advice = nearest != null
                ? "Did you mean " + nearest + "?"
                : Arrays.stream(Setting.values())
                        .map(Setting::key)
                        .collect(Collectors.joining(", ", "Under pool and pool.executors.<name>, the keys are ", "."));
        return new PoolConfigurationException(
                "No pool has the key " + quote(entry.key()) + ", which is set to " + quote(entry.text()) + ". "
                        + entry.where(),
                advice + " If the key is the application's own, set pool.ignore-unknown-keys=true.");
    }

    /** The key of a setting that is fewest typing errors away, or null if none is close. */
    private static @Nullable String nearest(String word) {
        String typed = Spellings.fold(word).replace(".", "");
        String nearest = null;
        int fewest = Math.min(4, typed.length() / 2) + 1;
        for (Setting setting : Setting.values()) {
            int edits = edits(typed, Spellings.fold(setting.key()));
            if (edits < fewest) {
                fewest = edits;
                nearest = setting.key();
            }
        }
        return nearest;
    }

    /** The Levenshtein distance, one row at a time. */
    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], row[j + 1]));
            }
        }
        return row[to.length()];
    }
}
