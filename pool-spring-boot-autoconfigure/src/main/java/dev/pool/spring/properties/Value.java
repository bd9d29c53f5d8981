package dev.pool.spring.properties;

import org.jspecify.annotations.Nullable;

/**
 * A value for one setting.
 *
 * @param value of the setting's type
 * @param entry the line of configuration that gives it, or null if none does
 */
public record Value(Object value, @Nullable Entry entry) {}
