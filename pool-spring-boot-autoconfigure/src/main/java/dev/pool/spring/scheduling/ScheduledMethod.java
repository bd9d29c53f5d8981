package dev.pool.spring.scheduling;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.config.Task;
import org.springframework.scheduling.support.ScheduledMethodRunnable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The method behind a task that Spring gives to a scheduler.
 *
 * @param beanClass the class of its bean, behind any proxy
 * @param method the method, as that class has it
 */
public record ScheduledMethod(Class<?> beanClass, Method method) {
    /**
     * Looks behind a task.
     *
     * @param task as the scheduler got it
     * @param loader the application's
     * @return its method, or null if it does not stand for one
     */
    public static @Nullable ScheduledMethod of(Object task, @Nullable ClassLoader loader) {
        Object inner = unwrap(task);
        if (inner instanceof ScheduledMethodRunnable call) {
            Class<?> type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(call.getTarget()));
            return new ScheduledMethod(type, AopUtils.getMostSpecificMethod(call.getMethod(), type));
        }
        boolean springs = inner.getClass().getName().startsWith("org.springframework.");
        return springs && inner instanceof SchedulingAwareRunnable ? parse(inner.toString(), loader) : null;
    }

    /**
     * Takes off the wrapper in which Spring tracks a registered task's outcome, which has no accessor.
     *
     * @param task as the scheduler got it
     * @return what the application registered, or else the task itself
     */
    public static Object unwrap(Object task) {
        Field field = task.getClass().getNestHost() == Task.class
                ? ReflectionUtils.findField(task.getClass(), "runnable")
                : null;
        Object inner = field != null && field.trySetAccessible() ? ReflectionUtils.getField(field, task) : null;
        return inner != null ? inner : task;
    }

    /** The task of a reactive method tells only this: the declaring class's name, a dot, and the method's. */
    private static @Nullable ScheduledMethod parse(String text, @Nullable ClassLoader loader) {
        int dot = text.lastIndexOf('.');
        if (dot < 0 || !ClassUtils.isPresent(text.substring(0, dot), loader)) {
            return null;
        }
        Class<?> type = ClassUtils.resolveClassName(text.substring(0, dot), loader);
        for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
            // Kotlin gives a suspending function one parameter, its continuation.
            boolean takesNothing = method.getParameterCount() == (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
            if (takesNothing && method.getName().equals(text.substring(dot + 1))) {
                return new ScheduledMethod(ClassUtils.getUserClass(type), method);
            }
        }
        return null;
    }
}
