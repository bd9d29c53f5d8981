package dev.pool.spring.async;

import java.lang.reflect.Method;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;

/**
 * One of Spring's advisors for {@code @Async}.
 *
 * @param lookup null unless the advisor is that of {@code @EnableAsync}: one made by hand keeps its executor to itself
 */
record SpringAsync(
        AsyncExecutionInterceptor interceptor,
        Pointcut pointcut,
        @Nullable ExecutorLookup lookup) {

    /** Null if it cannot be known. */
    @Nullable
    Executor executorOf(Method method) {
        return lookup == null ? null : lookup.executorOf(method);
    }

    boolean replacesPool(Method method) {
        return lookup != null && lookup.replacesPool(method);
    }
}
