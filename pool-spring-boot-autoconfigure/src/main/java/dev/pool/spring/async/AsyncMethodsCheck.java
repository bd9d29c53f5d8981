package dev.pool.spring.async;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.PoolProperties;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds at startup what would otherwise fail at a method's first call, or never show at all. */
final class AsyncMethodsCheck {
    private final ConfigurableListableBeanFactory beans;
    private final AsyncAdvisors advisors;

    AsyncMethodsCheck(ConfigurableListableBeanFactory beans, AsyncAdvisors advisors) {
        this.beans = beans;
        this.advisors = advisors;
    }

    /**
     * Checks the application's classes, including those of lazy and scoped beans, none of which it creates.
     *
     * @param proxied the classes behind the asynchronous proxies, which a bean's type may not reveal
     */
    void checkAll(Collection<Class<?>> proxied) {
        Set<Class<?>> classes = new HashSet<>(proxied);
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getBeanDefinition(name).isAbstract() ? null : beans.getType(name, false);
            if (type != null && !Proxy.isProxyClass(type) && !isFramework(ClassUtils.getUserClass(type))) {
                classes.add(ClassUtils.getUserClass(type));
            }
        }
        for (Class<?> beanClass : classes) {
            for (Method method : methodsOf(beanClass)) {
                check(beanClass, method);
            }
        }
    }

    /** Throws if the class has a {@code @PoolTask}, for a bean whose proxy cannot take the pools' interceptor. */
    static void refusePoolTaskOnFrozen(String bean, Class<?> beanClass) {
        for (Method method : methodsOf(beanClass)) {
            if (TaskControls.find(PoolTask.class, beanClass, method) != null) {
                throw new PoolConfigurationException(
                        "@PoolTask on " + TaskControls.label(beanClass, method)
                                + " has no effect: the proxy of the bean " + quote(bean) + " is frozen.",
                        "Remove setFrozen(true) from whatever makes that proxy, or remove @PoolTask and submit the"
                                + " task to the pool with TaskOptions.");
            }
        }
    }

    /** These make up most of a context, and reading all their methods would slow every start. */
    private static boolean isFramework(Class<?> type) {
        return type.getName().startsWith("org.springframework.")
                || type.getName().startsWith("io.micrometer.");
    }

    /** Those that a proxy can intercept, and that have {@code @Async} or a {@code @PoolTask} of their own. */
    private static List<Method> methodsOf(Class<?> beanClass) {
        List<Method> marked = new ArrayList<>();
        for (Method method : declaredBy(beanClass)) {
            if (!Modifier.isStatic(method.getModifiers())
                    && !Modifier.isPrivate(method.getModifiers())
                    && (asyncOf(method) != null || AnnotatedElementUtils.hasAnnotation(method, PoolTask.class))) {
                marked.add(method);
            }
        }
        return marked;
    }

    /** A lazy bean that is never used may mention classes that are absent, and that is no reason to stop. */
    private static Method[] declaredBy(Class<?> beanClass) {
        try {
            return AnnotationUtils.isCandidateClass(beanClass, List.of(Async.class, PoolTask.class))
                    ? ReflectionUtils.getUniqueDeclaredMethods(beanClass, ReflectionUtils.USER_DECLARED_METHODS)
                    : new Method[0];
        } catch (IllegalStateException unreadable) {
            return new Method[0];
        }
    }

    private static @Nullable Async asyncOf(Method method) {
        return TaskControls.find(Async.class, method.getDeclaringClass(), method);
    }

    private void check(Class<?> beanClass, Method method) {
        TaskControls controls = new TaskControls(beanClass, method, beans);
        String qualifier = qualifierOf(method);
        Executor named = qualifier.isEmpty() ? null : executor(qualifier, controls.label);
        if (!controls.isAnnotated() || (asyncOf(method) == null && ScheduledMethods.isScheduled(method))) {
            return;
        }
        if (advisors.isWoven()) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + controls.label + " has no effect under @EnableAsync(mode = ASPECTJ).",
                    "Use the default mode, or submit the task to the pool with TaskOptions.");
        }
        SpringAsync spring = advisors.serving(beanClass, method);
        if (spring == null) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + controls.label + " has no effect: the method is not @Async.",
                    "Add @Async, or the annotation that @EnableAsync names in its place, or remove @PoolTask.");
        }
        controls.requireHonouredBy(named != null ? named : spring.executorOf(method), spring.replacesPool(method));
    }

    private String qualifierOf(Method method) {
        Async async = asyncOf(method);
        return async == null || async.value().isEmpty()
                ? ""
                : Objects.requireNonNullElse(new EmbeddedValueResolver(beans).resolveStringValue(async.value()), "");
    }

    private Executor executor(String qualifier, String label) {
        String subject = "@Async(" + quote(qualifier) + ") on " + label;
        try {
            return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, Executor.class, qualifier);
        } catch (NoUniqueBeanDefinitionException several) {
            throw new PoolConfigurationException(
                    subject + " fits several executors: " + several.getBeanNamesFound() + ".", "Name one of them.");
        } catch (NoSuchBeanDefinitionException none) {
            String known = Arrays.stream(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Executor.class))
                    .map(name -> quote(name))
                    .collect(Collectors.joining(", "));
            throw new PoolConfigurationException(
                    subject + " names no executor. "
                            + (known.isEmpty() ? "There is none." : "There are " + known + "."),
                    "Correct the name, or declare the pool with at least one key, such as "
                            + PoolProperties.keyPrefix(qualifier) + "core-size=2.");
        }
    }
}
