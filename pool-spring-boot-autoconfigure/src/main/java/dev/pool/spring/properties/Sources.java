package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import java.util.Collection;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySources;

/** Where keys are read from, strongest first. */
record Sources(Iterable<ConfigurationPropertySource> all, PlaceholdersResolver placeholders) {
    static Sources of(Environment environment) {
        return new Sources(
                ConfigurationPropertySources.get(environment), new PropertySourcesPlaceholdersResolver(environment));
    }

    /** Those of Boot's own keys: a sole placeholder configurer's, which adds its files to the environment. */
    static Sources of(Environment environment, ListableBeanFactory beans) {
        Collection<PropertySourcesPlaceholderConfigurer> configurers = beans.getBeansOfType(
                        PropertySourcesPlaceholderConfigurer.class, false, false)
                .values();
        if (configurers.size() != 1) {
            return of(environment);
        }
        PropertySources applied = configurers.iterator().next().getAppliedPropertySources();
        return new Sources(
                ConfigurationPropertySources.from(applied), new PropertySourcesPlaceholdersResolver(applied));
    }

    Entry entry(ConfigurationProperty property) {
        ConfigurationPropertyName name = property.getName();
        String key = IntStream.range(0, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, Form.ORIGINAL))
                .collect(Collectors.joining("."));
        Object text = placeholders.resolvePlaceholders(property.getValue().toString());
        return new Entry(key, String.valueOf(text), property.getOrigin());
    }

    /** Reads one key with the meaning that Boot gives it, where a bare 500 is 500 ms. Null if it is unset or blank. */
    @Nullable
    Value read(String key, Class<?> type) {
        Entry entry = find(key);
        if (entry == null) {
            return null;
        }
        try {
            return new Value(new Binder(all, placeholders).bind(key, type).get(), entry);
        } catch (BindException unreadable) {
            throw type == Boolean.class
                    ? entry.notBoolean()
                    : new PoolConfigurationException(
                            key + " = " + quote(entry.text()) + " cannot be read. " + entry.where(),
                            "Give a value of type " + type.getSimpleName() + ".",
                            unreadable);
        }
    }

    boolean isOnByDefault(String key) {
        Value on = read(key, Boolean.class);
        return on == null || (boolean) on.value();
    }

    private @Nullable Entry find(String key) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of(key);
        for (ConfigurationPropertySource source : all) {
            ConfigurationProperty property = source.getConfigurationProperty(name);
            if (property != null) {
                Entry entry = entry(property);
                return entry.text().isBlank() ? null : entry;
            }
        }
        return null;
    }
}
