package dev.pool.spring.async;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.SettingParser;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.aopalliance.intercept.MethodInvocation;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** The options of one method's tasks: its name, and what its {@link PoolTask} says. */
final class TaskControls {
    private static final Log log = LogFactory.getLog(PoolTask.class);

    /** {@code Class.method}. */
    final String label;

    private final Method method;
    private final ConfigurableBeanFactory beans;
    private final boolean annotated;
    private final TaskOptions options;
    private final @Nullable KeyExpression key;
    private final AtomicBoolean warned = new AtomicBoolean();

    TaskControls(Class<?> beanClass, Method method, ConfigurableBeanFactory beans) {
        this.label = label(beanClass, method);
        this.method = method;
        this.beans = beans;
        PoolTask task = find(PoolTask.class, beanClass, method);
        this.annotated = task != null;
        this.options = task == null ? TaskOptions.named(label) : options(task);
        this.key = task == null || task.key().isBlank() ? null : new KeyExpression(task.key(), method, label);
    }

    static String label(Class<?> beanClass, Method method) {
        return namesake(beanClass, method.getName()).getSimpleName() + "." + method.getName();
    }

    /** An anonymous class has no name, and that of a lambda or a JDK proxy changes from run to run. */
    private static Class<?> namesake(Class<?> type, String method) {
        if (!type.isAnonymousClass() && !type.isSynthetic() && !Proxy.isProxyClass(type)) {
            return type;
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (ClassUtils.hasAtLeastOneMethodWithName(implemented, method)) {
                return implemented;
            }
        }
        return Objects.requireNonNullElse(type.getSuperclass(), type);
    }

    /** The method's own annotation, or else its class's. */
    static <A extends Annotation> @Nullable A find(Class<A> type, Class<?> beanClass, Method method) {
        A own = AnnotatedElementUtils.findMergedAnnotation(method, type);
        return own != null ? own : AnnotatedElementUtils.findMergedAnnotation(beanClass, type);
    }

    boolean isAnnotated() {
        return annotated;
    }

    /** All but the key. */
    TaskOptions options() {
        return options;
    }

    TaskOptions optionsFor(MethodInvocation call) {
        return key == null ? options : options.withKey(key.evaluate(call.getArguments()));
    }

    /**
     * Throws if the executor is sure not to do all that the annotation asks.
     *
     * @param executor null if it is not known
     * @param replacesPool whether it stands in for a pool, and so need not be one
     */
    void requireHonouredBy(@Nullable Executor executor, boolean replacesPool) {
        if (!annotated) {
            return;
        }
        if (executor != null && Targets.hasOwnThreads(executor) && !replacesPool) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + label + " needs a pool, and the method runs on a "
                            + executor.getClass().getName() + ".",
                    "Name a pool in its @Async, or remove @PoolTask.");
        }
        if (Submission.of(method) == null) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + label + " cannot serve the return type "
                            + method.getReturnType().getName() + ".",
                    "Return void, Future or CompletableFuture.");
        }
        PoolTaskExecutor bean = Targets.poolBehind(executor);
        PoolExecutor pool = bean == null ? null : bean.getThreadPoolExecutor();
        if (pool == null) {
            return; // A mock has none, and what is behind a wrapper shows only at the first call.
        }
        try {
            Internals.of(pool).checkOptions(key == null ? options : options.withKey(this));
        } catch (IllegalArgumentException refused) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + label + " asks for more than its pool can do.",
                    String.valueOf(refused.getMessage()),
                    refused);
        }
    }

    /** Says, once, that a call has reached no pool. */
    void warnOfNoEffect() {
        if (annotated && !warned.getAndSet(true)) {
            log.warn("@PoolTask on " + label + " has no effect: its executor did not give the call to a pool."
                    + " Unless a test has replaced the pool, name a pool in its @Async.");
        }
    }

    private TaskOptions options(PoolTask task) {
        String name = resolve(task.name());
        TaskOptions all = TaskOptions.named(name.isBlank() ? label : name).withPriority(task.priority());
        all = task.endless() ? all.endless() : all;
        all = withTimeout(all, Setting.QUEUE_TIMEOUT, resolve(task.queueTimeout()), TaskOptions::withQueueTimeout);
        return withTimeout(all, Setting.RUN_TIMEOUT, resolve(task.runTimeout()), TaskOptions::withRunTimeout);
    }

    private TaskOptions withTimeout(
            TaskOptions before, Setting which, String text, BiFunction<TaskOptions, Duration, TaskOptions> with) {
        if (text.isBlank()) {
            return before;
        }
        String subject = "@PoolTask on " + label + " cannot take " + which.camelKey() + " = " + quote(text);
        try {
            return with.apply(before, (Duration) SettingParser.parse(label, which, text));
        } catch (InvalidSettingException refused) {
            throw new PoolConfigurationException(subject + ": " + refused.problem() + ".", refused.fix());
        } catch (IllegalArgumentException refused) {
            throw new PoolConfigurationException(subject + ".", String.valueOf(refused.getMessage()));
        }
    }

    private String resolve(String text) {
        return Objects.requireNonNullElse(beans.resolveEmbeddedValue(text), "");
    }
}
