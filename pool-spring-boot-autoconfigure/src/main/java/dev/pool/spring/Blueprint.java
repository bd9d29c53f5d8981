package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.ConfiguredPool;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that goes into one pool. From weakest to strongest: its configuration, calls of Spring's setters, and {@link
 * PoolCustomizer}s.
 */
final class Blueprint {
    final ConfiguredPool configured;

    private final List<PoolCustomizer> customizers;
    private final @Nullable ClassLoader loader;

    /** Guarded by this, as is {@link #ignored}. */
    private final Map<Setting, Object> values;

    private final Map<Setting, Object> ignored = new EnumMap<>(Setting.class);

    Blueprint(ConfiguredPool configured, List<PoolCustomizer> customizers, @Nullable ClassLoader loader) {
        this.configured = configured;
        this.customizers = customizers;
        this.loader = loader;
        this.values = configured.values();
    }

    synchronized void set(Setting setting, Object value) {
        if (!ignored.remove(setting, value)) {
            ConfiguredPool.putWithSpringsMeaning(values, setting, value);
        }
    }

    /** Makes {@code calls}, during which the first call that sets each of {@code echoes} has no effect. */
    synchronized void ignoring(Map<Setting, Object> echoes, Runnable calls) {
        ignored.putAll(echoes);
        try {
            calls.run();
        } finally {
            ignored.clear();
        }
    }

    synchronized boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    synchronized Object get(Setting setting) {
        Object given = values.get(setting);
        return given != null
                ? given
                : PoolSettings.of(configured.name(), values).get(setting);
    }

    /** The context is outermost, so that decorators see it, and cannot harm that of a caller who runs the task. */
    synchronized PoolExecutor build(
            @Nullable ThreadFactory threads,
            @Nullable RejectedExecutionHandler handler,
            UnaryOperator<Runnable> decorator) {
        PoolBuilder builder = PoolExecutor.builder(configured.name())
                .keyPrefix(configured.keyPrefix())
                .contextClassLoader(loader)
                .taskDecorator(decorator);
        values.forEach(builder::set);
        if (threads != null) {
            builder.threadFactory(threads);
        }
        if (handler != null) {
            builder.rejectionHandler(handler);
        }
        try {
            customizers.forEach(customizer -> customizer.customize(builder));
            TaskContext.carry(builder);
            return builder.build();
        } catch (InvalidSettingException refused) {
            throw configured.explain(refused);
        }
    }
}
