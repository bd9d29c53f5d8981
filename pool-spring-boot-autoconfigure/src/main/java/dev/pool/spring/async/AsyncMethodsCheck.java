package dev.pool.spring.async;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.spring.properties.PoolConfigurationException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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
import org.springframework.util.ReflectionUtils;

/** Finds at startup what would otherwise fail at a method's first call, or never show at all. */
final class AsyncMethodsCheck {
    private final ConfigurableListableBeanFactory beans;

    /** Null while no bean has an asynchronous proxy, as under lazy initialization. */
    private final @Nullable SpringAsync spring;

    /** Whether AspectJ has woven {@code @Async} into the classes, which leaves no interceptor to stand in for. */
    private final boolean woven;

    AsyncMethodsCheck(ConfigurableListableBeanFactory beans, @Nullable SpringAsync spring, boolean woven) {
        this.beans = beans;
        this.spring = spring;
        this.woven = woven;
    }

    void check(Class<?> beanClass) {
        if (AnnotationUtils.isCandidateClass(beanClass, List.of(Async.class, PoolTask.class))) {
            for (Method method : methodsOf(beanClass)) {
                if (!Modifier.isStatic(method.getModifiers()) && !Modifier.isPrivate(method.getModifiers())) {
                    check(beanClass, method);
                }
            }
        }
    }

    /** A lazy bean that is never used may mention classes that are absent, and that is no reason to stop. */
    private static Method[] methodsOf(Class<?> beanClass) {
        try {
            return ReflectionUtils.getUniqueDeclaredMethods(beanClass, ReflectionUtils.USER_DECLARED_METHODS);
        } catch (IllegalStateException unreadable) {
            return new Method[0];
        }
    }

    private void check(Class<?> beanClass, Method method) {
        Async async = TaskControls.find(Async.class, method.getDeclaringClass(), method);
        if (async == null) {
            if (AnnotatedElementUtils.hasAnnotation(method, PoolTask.class) && !isOtherwiseAsync(beanClass, method)) {
                throw new PoolConfigurationException(
                        "@PoolTask on " + TaskControls.label(beanClass, method)
                                + " has no effect: the method is not @Async.",
                        "Add @Async, or remove @PoolTask.");
            }
            return;
        }
        TaskControls controls = new TaskControls(beanClass, method, beans);
        if (woven && controls.isAnnotated()) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + controls.label + " has no effect under @EnableAsync(mode = ASPECTJ).",
                    "Use the default mode, or submit the task to the pool with TaskOptions.");
        }
        String qualifier = async.value().isEmpty()
                ? ""
                : Objects.requireNonNullElse(new EmbeddedValueResolver(beans).resolveStringValue(async.value()), "");
        if (!qualifier.isEmpty()) {
            controls.requireHonouredBy(executor(qualifier, controls.label));
        } else if (spring != null && controls.isAnnotated()) {
            controls.requireHonouredBy(spring.executorOf(method));
        }
    }

    /** Spring also knows Jakarta's annotations, and one that {@code @EnableAsync} names. */
    private boolean isOtherwiseAsync(Class<?> beanClass, Method method) {
        return spring != null && spring.pointcut.getMethodMatcher().matches(method, beanClass);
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
                    "Correct the name, or declare the pool with at least one key, such as pool.executors." + qualifier
                            + ".core-size=2.");
        }
    }
}
