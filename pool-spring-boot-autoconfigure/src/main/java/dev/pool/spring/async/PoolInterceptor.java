package dev.pool.spring.async;

import dev.pool.spring.PoolTaskExecutor;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.BridgeMethodResolver;

/**
 * Stands in for Spring's {@code @Async} interceptor on the beans of one class. All that depends on the method alone is
 * worked out at its first call, above all which route its calls take.
 */
final class PoolInterceptor implements MethodInterceptor {
    private final SpringAsync spring;
    private final Class<?> beanClass;
    private final ConfigurableListableBeanFactory beans;
    private final Map<Method, MethodInterceptor> routes = new ConcurrentHashMap<>();

    PoolInterceptor(SpringAsync spring, Class<?> beanClass, ConfigurableListableBeanFactory beans) {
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
        controls.requireHonouredBy(executor, spring.replacesPool(method));
        Submission submission = Submission.of(method);
        if (submission == null || (executor != null && Targets.hasOwnThreads(executor))) {
            controls.warnOfNoEffect();
            return spring.interceptor();
        }
        ExecutorLookup lookup = spring.lookup();
        PoolTaskExecutor pool = Targets.poolBehind(executor);
        if (pool == null || !PoolTaskExecutor.isUnwrapped(pool)) {
            return new WrappedRoute(spring.interceptor(), null, controls, submission);
        }
        if (lookup != null && pool == executor) {
            return new DirectRoute(pool, controls, submission, method, lookup);
        }
        return new WrappedRoute(spring.interceptor(), pool.getPoolName(), controls, submission);
    }
}
