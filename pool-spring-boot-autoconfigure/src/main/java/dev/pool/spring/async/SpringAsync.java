package dev.pool.spring.async;

import dev.pool.spring.PoolTaskExecutor;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.interceptor.AsyncExecutionAspectSupport;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Spring's own interceptor, which still chooses each method's executor and exception handler. It offers both only to
 * subclasses, hence the reflection: once for each method, and once for each failure.
 */
final class SpringAsync {
    private static final Method EXECUTOR = method("determineAsyncExecutor", Method.class);
    private static final Method QUALIFIER = method("getExecutorQualifier", Method.class);
    private static final Method HANDLE_ERROR = method("handleError", Throwable.class, Method.class, Object[].class);

    /** Keeps those methods reachable in a native image. */
    static final class Hints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
            hints.reflection()
                    .registerMethod(EXECUTOR, ExecutableMode.INVOKE)
                    .registerMethod(QUALIFIER, ExecutableMode.INVOKE)
                    .registerMethod(HANDLE_ERROR, ExecutableMode.INVOKE);
        }
    }

    final AsyncExecutionInterceptor interceptor;
    final Pointcut pointcut;
    private final ListableBeanFactory beans;

    private SpringAsync(AsyncExecutionInterceptor interceptor, Pointcut pointcut, ListableBeanFactory beans) {
        this.interceptor = interceptor;
        this.pointcut = pointcut;
        this.beans = beans;
    }

    /** Null unless the advisor is Spring's for {@code @Async}. */
    static @Nullable SpringAsync of(Advisor advisor, ListableBeanFactory beans) {
        return advisor instanceof AsyncAnnotationAdvisor async
                        && async.getAdvice() instanceof AsyncExecutionInterceptor interceptor
                ? new SpringAsync(interceptor, async.getPointcut(), beans)
                : null;
    }

    /**
     * What would serve a method, or null if Spring would not make it asynchronous. No bean or proxy need exist: Spring's
     * processor adds its advisor to any proxy configuration that it is shown, if that names an eligible class.
     */
    static @Nullable SpringAsync serving(
            Class<?> beanClass,
            Method method,
            Collection<? extends BeanPostProcessor> processors,
            ListableBeanFactory beans) {
        AdvisedSupport probe = new AdvisedSupport();
        probe.setTargetClass(beanClass);
        processors.forEach(processor -> processor.postProcessAfterInitialization(probe, beanClass.getName()));
        for (Advisor advisor : probe.getAdvisors()) {
            SpringAsync spring = of(advisor, beans);
            if (spring != null && spring.pointcut.getMethodMatcher().matches(method, beanClass)) {
                return spring;
            }
        }
        return null;
    }

    /** Those that make asynchronous proxies: none without {@code @EnableAsync} in its default mode. Reads every bean. */
    static Collection<AsyncAnnotationBeanPostProcessor> processors(ListableBeanFactory beans) {
        return beans.getBeansOfType(AsyncAnnotationBeanPostProcessor.class, false, false)
                .values();
    }

    /** Whether AspectJ has woven {@code @Async} into the classes, which leaves no interceptor to stand in for. */
    static boolean isWoven(ListableBeanFactory beans) {
        return beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME);
    }

    private static Method method(String name, Class<?>... parameters) {
        Method method = Objects.requireNonNull(
                ReflectionUtils.findMethod(AsyncExecutionAspectSupport.class, name, parameters), name);
        ReflectionUtils.makeAccessible(method);
        return method;
    }

    Executor executorOf(Method method) {
        if (chosenBySpring(method) instanceof PoolTaskExecutor pool && isTakenForLackOfAnother(pool, method)) {
            String usual = AsyncExecutionAspectSupport.DEFAULT_TASK_EXECUTOR_BEAN_NAME;
            interceptor.setExecutor(
                    beans.containsBean(usual) && beans.isTypeMatch(usual, Executor.class)
                            ? beans.getBean(usual, Executor.class)
                            : new SimpleAsyncTaskExecutor());
            interceptor.setBeanFactory(beans); // Forgets the choices made so far.
        }
        return chosenBySpring(method);
    }

    private Executor chosenBySpring(Method method) {
        return (Executor) Objects.requireNonNull(ReflectionUtils.invokeMethod(EXECUTOR, interceptor, method));
    }

    /**
     * Spring gives plain {@code @Async} to the only {@code TaskExecutor} bean, default candidate or not. A named pool
     * must not draw work away from where it ran before.
     */
    private boolean isTakenForLackOfAnother(PoolTaskExecutor pool, Method method) {
        if (pool.isDefaultPool()
                || StringUtils.hasLength((String) ReflectionUtils.invokeMethod(QUALIFIER, interceptor, method))
                || beans.getBeanNamesForType(TaskExecutor.class).length > 1) {
            return false;
        }
        AsyncConfigurer configurer =
                beans.getBeanProvider(AsyncConfigurer.class).getIfAvailable();
        return configurer == null || configurer.getAsyncExecutor() == null;
    }

    /** Gives the failure of a method without a future to the application's handler. Throws nothing. */
    void report(Throwable failure, Method method, @Nullable Object[] arguments) {
        ReflectionUtils.invokeMethod(HANDLE_ERROR, interceptor, failure, method, arguments);
    }
}
