package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.ConfiguredPool;
import java.util.EnumMap;
import java.util.LinkedHashMap;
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

    /** The last value that each setter was given, in the order of the calls. Guarded by this, as is all below. */
    private final Map<Setting, Object> calls = new LinkedHashMap<>();

    private final Map<Setting, Object> ignored = new EnumMap<>(Setting.class);
    private @Nullable ThreadFactory threads;
    private @Nullable RejectedExecutionHandler handler;

    Blueprint(ConfiguredPool configured, List<PoolCustomizer> customizers, @Nullable ClassLoader loader) {
        this.configured = configured;
        this.customizers = customizers;
        this.loader = loader;
    }

    synchronized void set(Setting setting, Object value) {
        if (!ignored.remove(setting, value)) {
            calls.put(setting, value);
        }
    }

    /** Runs {@code setters}, during which the first call that sets each of {@code echoes} has no effect. */
    synchronized void ignoring(Map<Setting, Object> echoes, Runnable setters) {
        ignored.putAll(echoes);
        try {
            setters.run();
        } finally {
            ignored.clear();
        }
    }

    synchronized void setThreads(ThreadFactory threads) {
        this.threads = threads;
    }

    synchronized boolean hasThreads() {
        return threads != null;
    }

    synchronized void setHandler(RejectedExecutionHandler handler) {
        this.handler = handler;
    }

    synchronized boolean hasMaximum() {
        return given(Setting.MAX_SIZE) instanceof Integer max && max != Integer.MAX_VALUE;
    }

    /** Null unless the configuration or a setter gives it. */
    synchronized @Nullable Object given(Setting setting) {
        return withCalls(configured.values()).get(setting);
    }

    synchronized Object get(Setting setting) {
        Object given = given(setting);
        return given != null
                ? given
                : PoolSettings.of(configured.name(), withCalls(configured.values()))
                        .get(setting);
    }

    synchronized PoolSettings settingsUnder(Map<Setting, Object> values) {
        return customized(PoolExecutor.builder(configured.name()), values).settings();
    }

    /** The context is outermost, so that decorators see it, and cannot harm that of a caller who runs the task. */
    synchronized PoolExecutor build(UnaryOperator<Runnable> decorator) {
        PoolBuilder builder = PoolExecutor.builder(configured.name())
                .keyPrefix(configured.keyPrefix())
                .contextClassLoader(loader)
                .taskDecorator(decorator);
        try {
            TaskContext.carry(customized(builder, configured.values()), loader);
            return builder.build();
        } catch (InvalidSettingException refused) {
            throw configured.explain(refused);
        }
    }

    private PoolBuilder customized(PoolBuilder builder, Map<Setting, Object> values) {
        withCalls(values).forEach(builder::set);
        if (threads != null) {
            builder.threadFactory(threads);
        }
        if (handler != null) {
            builder.rejectionHandler(handler);
        }
        customizers.forEach(customizer -> customizer.customize(builder));
        return builder;
    }

    private Map<Setting, Object> withCalls(Map<Setting, Object> values) {
        Map<Setting, Object> merged = new EnumMap<>(Setting.class);
        merged.putAll(values);
        calls.forEach((setting, value) -> ConfiguredPool.putWithSpringsMeaning(merged, setting, value));
        return merged;
    }
}
