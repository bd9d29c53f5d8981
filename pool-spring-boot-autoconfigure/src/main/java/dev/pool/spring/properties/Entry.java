package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.InvalidSettingException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;

/**
 * One line of configuration.
 *
 * @param key as it was typed
 * @param text its value, with placeholders resolved
 * @param origin where it stands, if its source can tell
 */
public record Entry(String key, String text, @Nullable Origin origin) {
    /**
     * Puts a refusal of this line's value in the terms of the application's configuration.
     *
     * @param refused the refusal
     * @return the same, with the key as it was typed, and where
     */
    public PoolConfigurationException blame(InvalidSettingException refused) {
        return PoolConfigurationException.of(refused, key, text, where());
    }

    String where() {
        return "It was set in " + (origin == null ? "the environment" : origin) + ".";
    }

    PoolConfigurationException notBoolean() {
        return new PoolConfigurationException(
                key + " = " + quote(text) + " is neither true nor false. " + where(), "Use true or false.");
    }
}
