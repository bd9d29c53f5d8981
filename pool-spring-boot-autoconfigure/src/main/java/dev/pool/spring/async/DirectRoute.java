package dev.pool.spring.async;

import dev.pool.core.TaskOptions;
import dev.pool.core.starter.Internals;
import dev.pool.spring.PoolTaskExecutor;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Gives one method's calls straight to a pool that nothing wraps. A call that returns nothing gets no future. */
record DirectRoute(
        PoolTaskExecutor pool, TaskControls controls, Submission submission, Method method, ExecutorLookup lookup)
        implements MethodInterceptor {

    @Override
    public @Nullable Object invoke(MethodInvocation call) {
        TaskOptions options = controls.optionsFor(call);
        if (submission == Submission.NOTHING) {
            pool.execute(options, () -> runAndReport(call));
            return null;
        }
        return submission == Submission.FUTURE
                ? pool.submit(options, withResult(call))
                : pool.submitCompletable(options, withResult(call));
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

    private void runAndReport(MethodInvocation call) {
        try {
            call.proceed();
        } catch (Throwable thrown) {
            Internals.markFailed();
            lookup.report(unwrapped(thrown), method, call.getArguments());
        }
    }

    private static Throwable unwrapped(Throwable thrown) {
        Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : null;
        return cause != null ? cause : thrown;
    }
}
