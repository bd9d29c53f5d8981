package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Gives each key under {@code pool} one spelling before it is bound. Left alone, the binder would make two pools of
 * {@code order-io} and {@code POOL_EXECUTORS_ORDERIO_CORESIZE}, and none of {@code POOL_EXECUTORS_ORDER_IO_CORE_SIZE}.
 */
final class Spellings implements IterableConfigurationPropertySource {
    static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("pool");

    private static final int MOST_POOLS = 1000;
    private static final int LONGEST_NAME = 100;
    private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    /**
     * One key's entry, with what a message needs if the key is unknown.
     *
     * @param word the key without {@code pool} and a pool's name
     * @param shared whether other software may own it, as it may a variable such as {@code POOL_SIZE}
     */
    record Line(Entry entry, String word, boolean shared) {}

    /** The strongest line for each key. A named pool's keys stand under an id, since its name may be any text. */
    final Map<ConfigurationPropertyName, Line> lines = new LinkedHashMap<>();

    /** Each named pool's name, by what stands before its keys in {@link #lines}. */
    final Map<ConfigurationPropertyName, String> poolNames = new LinkedHashMap<>();

    private final Map<String, ConfigurationPropertyName> prefixByFoldedName = new HashMap<>();
    private final Set<ConfigurationPropertyName> ancestors = new HashSet<>();

    Spellings(Sources sources) {
        for (ConfigurationPropertySource source : sources.all()) {
            names(source).forEach(name -> {
                ConfigurationProperty property = source.getConfigurationProperty(name);
                if (property != null) {
                    add(name, sources.entry(property), source.getUnderlyingSource());
                }
            });
        }
    }

    @Override
    public Stream<ConfigurationPropertyName> stream() {
        return lines.keySet().stream();
    }

    @Override
    public @Nullable ConfigurationProperty getConfigurationProperty(ConfigurationPropertyName name) {
        Line line = lines.get(name);
        return line == null || line.entry().text().isBlank()
                ? null
                : new ConfigurationProperty(
                        name, line.entry().text(), line.entry().origin());
    }

    /** The inherited method would read every key, for each key of each pool. */
    @Override
    public ConfigurationPropertyState containsDescendantOf(ConfigurationPropertyName name) {
        return ancestors.contains(name) ? ConfigurationPropertyState.PRESENT : ConfigurationPropertyState.ABSENT;
    }

    /** Spellings that differ only in case, dashes and underscores are one name, as they are to Boot. */
    static String fold(String spelling) {
        return spelling.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
    }

    /** A source that cannot list its keys can still be asked for the default pool's. */
    private static Stream<ConfigurationPropertyName> names(ConfigurationPropertySource source) {
        return source instanceof IterableConfigurationPropertySource listed
                ? listed.stream().filter(ROOT::isAncestorOf)
                : Arrays.stream(Setting.values()).map(setting -> ROOT.append(setting.key()));
    }

    private void add(ConfigurationPropertyName name, Entry entry, @Nullable Object source) {
        boolean variable = source instanceof SystemEnvironmentPropertySource;
        List<String> words = IntStream.range(1, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, Form.ORIGINAL))
                .toList();
        boolean named = fold(words.get(0)).equals("executors");
        List<String> path = variable ? regroup(words, named) : words;
        int heading = named ? 2 : fold(path.get(0)).equals("scheduler") ? 1 : 0;
        String word = String.join(".", path.subList(Math.min(path.size(), heading), path.size()));
        Setting setting = named ? Setting.find(word).orElse(null) : null;
        ConfigurationPropertyName key = setting != null
                ? prefixOf(path.get(1), setting, entry, variable).append(setting.key())
                : variable ? ConfigurationPropertyName.adapt("pool." + String.join(".", path), '.') : name;
        boolean systemProperty = source instanceof PropertySource<?> properties
                && properties.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
        lines.putIfAbsent(key, new Line(entry, word, !named && (variable || systemProperty)));
        for (int size = 1; size < key.getNumberOfElements(); size++) {
            ancestors.add(key.chop(size));
        }
    }

    /**
     * In the name of an environment variable, an underscore stands for a dot or for a dash. There a setting is the end
     * of the name, and the words before it name the pool.
     */
    private static List<String> regroup(List<String> words, boolean named) {
        int start = named ? 1 : 0;
        int split = IntStream.range(named ? 2 : 0, words.size())
                .filter(at -> Setting.find(String.join("", words.subList(at, words.size())))
                        .isPresent())
                .findFirst()
                .orElse(Math.min(words.size(), named ? 2 : 0));
        List<String> path = new ArrayList<>(words.subList(0, start));
        path.add(String.join("-", words.subList(start, split)));
        path.add(String.join("-", words.subList(split, words.size())));
        path.removeIf(String::isEmpty);
        return path.isEmpty() ? words : path;
    }

    /** The weakest file's spelling names the pool: that is the one which declares it, and others override it. */
    private ConfigurationPropertyName prefixOf(String pool, Setting setting, Entry entry, boolean variable) {
        check(pool, setting, entry);
        ConfigurationPropertyName prefix = prefixByFoldedName.computeIfAbsent(
                fold(pool), folded -> ROOT.append("executors.id" + poolNames.size()));
        poolNames.merge(prefix, pool, (stronger, weaker) -> variable ? stronger : weaker);
        if (poolNames.size() > MOST_POOLS) {
            throw new PoolConfigurationException(
                    "Pool " + quote(pool) + " is past the limit of " + MOST_POOLS + " named pools. " + entry.where(),
                    "Use fewer pools. Tasks with a key keep their order without a pool of their own.");
        }
        return prefix;
    }

    private static void check(String pool, Setting setting, Entry entry) {
        if (fold(pool).equals(fold(PoolProperties.DEFAULT_POOL))) {
            throw new PoolConfigurationException(
                    "The key " + quote(entry.key()) + " names the default pool. " + entry.where(),
                    "Put the default pool's keys directly under pool, as in pool." + setting.key() + ".");
        }
        if (pool.isBlank() || pool.length() > LONGEST_NAME) {
            throw new PoolConfigurationException(
                    "The pool name " + quote(pool) + " has " + pool.length() + " characters. " + entry.where(),
                    "Use 1 to " + LONGEST_NAME + ".");
        }
        // Messages spell out a pool's keys, and its threads bear its name, where neither can be quoted.
        if (LINE_BREAKING.matcher(pool).find()) {
            throw new PoolConfigurationException(
                    "The pool name " + quote(pool) + " holds a control character or a line break.", "Remove it.");
        }
    }
}
