package dev.pool.spring.async;

import dev.pool.core.starter.Internals;
import dev.pool.spring.PoolTaskExecutor;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ReflectionUtils;

/**
 * Stands in for Spring's {@code @Async} interceptor on the beans of one class. All that depends on the method alone is
 * worked out at its first call. A method whose executor is no pool stays with Spring's interceptor.
 */
final class PoolInterceptor implements MethodInterceptor {
    private final SpringAsync spring;
    private final Class<?> beanClass;
    private final ConfigurableBeanFactory beans;
    private final Map<Method, MethodInterceptor> routes = new ConcurrentHashMap<>();

    PoolInterceptor(SpringAsync spring, Class<?> beanClass, ConfigurableBeanFactory beans) {
        this.spring = spring;
        this.beanClass = beanClass;
        this.beans = beans;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        MethodInterceptor route = routes.get(call.getMethod());
        if (route == null) {
            // Not computeIfAbsent: finding the executor may create beans, which may call this one.
            route = route(BridgeMethodResolver.getMostSpecificMethod(call.getMethod(), beanClass));
            routes.put(call.getMethod(), route);
        }
        return route.invoke(call);
    }

    private MethodInterceptor route(Method method) {
        // A proxy may answer a method that its target lacks, as a repository's does.
        Class<?> owner =
                method.getDeclaringClass().isAssignableFrom(beanClass) ? beanClass : method.getDeclaringClass();
        TaskControls controls = new TaskControls(owner, method, beans);
        Executor executor = spring.executorOf(method);
        controls.requireHonouredBy(executor);
        Submission submission = Submission.of(method);
        if (submission == null || !(executor instanceof PoolTaskExecutor pool)) {
            return spring.interceptor;
        }
        return switch (submission) {
            case FUTURE -> call -> pool.submit(controls.optionsFor(call), withResult(call));
            case COMPLETABLE_FUTURE -> call -> pool.submitCompletable(controls.optionsFor(call), withResult(call));
            case NOTHING ->
                call -> {
                    pool.execute(controls.optionsFor(call), () -> runAndReport(call, method));
                    return null;
                };
        };
    }

    /** The method returns a future only to fit its signature. The caller holds the pool's, which gets the content. */
    private static Callable<@Nullable Object> withResult(MethodInvocation call) {
        return () -> {
            try {
                return call.proceed() instanceof Future<?> returned ? returned.get() : null;
            } catch (Throwable thrown) {
                ReflectionUtils.rethrowException(unwrapped(thrown));
                throw new AssertionError(thrown);
            }
        };
    }

    private void runAndReport(MethodInvocation call, Method method) {
        try {
            call.proceed();
        } catch (Throwable thrown) {
            spring.report(unwrapped(thrown), method, call.getArguments());
            Internals.markFailed();
        }
    }

    private static Throwable unwrapped(Throwable thrown) {
        Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : null;
        return cause != null ? cause : thrown;
    }
}
