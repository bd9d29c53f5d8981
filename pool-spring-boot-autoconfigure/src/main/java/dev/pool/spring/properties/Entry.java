package dev.pool.spring.properties;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.origin.Origin;
import org.springframework.core.env.Environment;

/** One line of configuration: its key as typed, its value with placeholders resolved, and where it stands. */
record Entry(String key, String text, @Nullable Origin origin) {
    static Entry of(ConfigurationProperty property, Environment environment) {
        ConfigurationPropertyName name = property.getName();
        StringBuilder key = new StringBuilder();
        for (int i = 0; i < name.getNumberOfElements(); i++) {
            key.append(i == 0 ? "" : ".").append(name.getElement(i, Form.ORIGINAL));
        }
        String text = environment.resolvePlaceholders(property.getValue().toString());
        return new Entry(key.toString(), text, property.getOrigin());
    }

    String where() {
        return "It was set in " + (origin == null ? "the environment" : origin) + ".";
    }
}
