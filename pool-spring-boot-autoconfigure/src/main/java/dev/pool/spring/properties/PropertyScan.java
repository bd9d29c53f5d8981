package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * One pass over every key under {@code pool}, from the strongest source to the weakest. Boot's binder would make two
 * pools of {@code order-io} and {@code POOL_EXECUTORS_ORDERIO_CORESIZE}, and forget where each value came from.
 */
final class PropertyScan {
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("pool");
    private static final String IGNORE_UNKNOWN_KEYS = "ignore-unknown-keys";
    private static final int MOST_POOLS = 1000;
    private static final int LONGEST_NAME = 100;
    private static final Pattern LINE_BREAKING = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    /** The strongest entry for each setting of one pool. */
    static final class Found {
        String name;
        final Map<Setting, Entry> entries = new EnumMap<>(Setting.class);

        Found(String name) {
            this.name = name;
        }

        ConfiguredPool read() {
            ConfiguredPool pool = new ConfiguredPool(name);
            entries.forEach(pool::read);
            return pool;
        }
    }

    private record Unknown(Key key, Entry entry) {}

    final Found defaultPool = new Found(PoolProperties.DEFAULT_POOL);

    /** By folded name. */
    final Map<String, Found> named = new LinkedHashMap<>();

    private final Environment environment;
    private final List<Unknown> unknown = new ArrayList<>();
    private @Nullable Entry ignoreUnknownKeys;

    PropertyScan(Environment environment) {
        this.environment = environment;
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            names(source).forEach(name -> take(source, name));
        }
        if (!unknown.isEmpty() && !ignoresUnknownKeys()) {
            throw refusal(unknown.get(0));
        }
    }

    /** A source that cannot list its keys can still be asked for the default pool's. */
    private static Stream<ConfigurationPropertyName> names(ConfigurationPropertySource source) {
        return source instanceof IterableConfigurationPropertySource listed
                ? listed.stream().filter(ROOT::isAncestorOf)
                : Arrays.stream(Setting.values()).map(setting -> ROOT.append(setting.key()));
    }

    private void take(ConfigurationPropertySource source, ConfigurationPropertyName name) {
        ConfigurationProperty property = source.getConfigurationProperty(name);
        if (property == null) {
            return;
        }
        boolean variable = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        Key key = Key.of(name, variable);
        Entry entry = Entry.of(property, environment);
        Setting setting = key.setting();
        if (setting != null) {
            poolOf(key, entry, variable).entries.putIfAbsent(setting, entry);
        } else if (key.is(IGNORE_UNKNOWN_KEYS)) {
            ignoreUnknownKeys = ignoreUnknownKeys == null ? entry : ignoreUnknownKeys;
        } else {
            boolean emptyHeading = key.word().isEmpty() && entry.text().isBlank();
            // Other software may own a variable such as POOL_SIZE, but hardly one under POOL_EXECUTORS.
            boolean foreign = key.pool() == null && (variable || isSystemProperties(source));
            if (!key.is("enabled") && !emptyHeading && !foreign) {
                unknown.add(new Unknown(key, entry));
            }
        }
    }

    private static boolean isSystemProperties(ConfigurationPropertySource source) {
        return source.getUnderlyingSource() instanceof PropertySource<?> underlying
                && underlying.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    }

    /** The weakest source's spelling names the pool: that is the file which declares it, and others override it. */
    private Found poolOf(Key key, Entry entry, boolean variable) {
        String name = key.pool();
        if (name == null) {
            return defaultPool;
        }
        if (Key.fold(name).equals(Key.fold(PoolProperties.DEFAULT_POOL))) {
            throw new PoolConfigurationException(
                    "The key " + quote(entry.key()) + " names the default pool. " + entry.where(),
                    "Put the default pool's keys directly under pool, as in pool." + key.word() + ".");
        }
        if (name.isBlank() || name.length() > LONGEST_NAME) {
            throw new PoolConfigurationException(
                    "The pool name " + quote(name) + " has " + name.length() + " characters. " + entry.where(),
                    "Use 1 to " + LONGEST_NAME + ".");
        }
        // Messages spell out a pool's keys, and its threads bear its name, where neither can be quoted.
        if (LINE_BREAKING.matcher(name).find()) {
            throw new PoolConfigurationException(
                    "The pool name " + quote(name) + " holds a control character or a line break.", "Remove it.");
        }
        Found found = named.computeIfAbsent(Key.fold(name), folded -> new Found(name));
        if (named.size() > MOST_POOLS) {
            throw new PoolConfigurationException(
                    "Pool " + quote(name) + " is past the limit of " + MOST_POOLS + " named pools. " + entry.where(),
                    "Use fewer pools. Tasks with a key keep their order without a pool of their own.");
        }
        if (!variable) {
            found.name = name;
        }
        return found;
    }

    private boolean ignoresUnknownKeys() {
        return ignoreUnknownKeys != null && PoolProperties.isOn(ignoreUnknownKeys);
    }

    private static PoolConfigurationException refusal(Unknown unknown) {
        Entry entry = unknown.entry();
        String nearest = unknown.key().nearest();
        String advice = nearest != null
                ? "Did you mean " + nearest + "?"
                : Arrays.stream(Setting.values())
                        .map(Setting::key)
                        .collect(Collectors.joining(", ", "Under pool and pool.executors.<name>, the keys are ", "."));
        return new PoolConfigurationException(
                "No pool has the key " + quote(entry.key()) + ", which is set to " + quote(entry.text()) + ". "
                        + entry.where(),
                advice + " If the key is the application's own, set pool." + IGNORE_UNKNOWN_KEYS + "=true.");
    }
}
