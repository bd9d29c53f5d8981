package dev.pool.spring.async;

import dev.pool.core.internal.context.Handover;
import dev.pool.core.starter.Internals;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Leaves one method's calls to Spring's interceptor, so that a proxy, a spy or a delegating executor sees just what it
 * does without the starter. The options go past them in a {@link Handover}, to the pool if there is one behind them.
 *
 * @param pool the name of the pool behind the executor, where that is known
 */
record WrappedRoute(MethodInterceptor springs, @Nullable String pool, TaskControls controls, Submission submission)
        implements MethodInterceptor {

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Handover handover = Handover.open(controls.optionsFor(call), pool);
        Object returned;
        try {
            returned = springs.invoke(new Call(call, handover));
        } finally {
            handover.close();
        }
        if (!handover.isTaken()) {
            controls.warnOfNoEffect();
        }
        CompletableFuture<?> pools = handover.future();
        if (pools == null || pools == returned || pools.getNumberOfDependents() > 0) {
            return returned;
        }
        // The caller holds a future of the wrapper's, which would never end if the pool dropped the task.
        if (submission == Submission.COMPLETABLE_FUTURE && returned instanceof CompletableFuture<?> stage) {
            return new RelayedStage<>(RelayedFuture.verdictOf(pools), stage);
        }
        return returned instanceof Future<?> future
                ? new RelayedFuture<>(RelayedFuture.verdictOf(pools), future)
                : returned;
    }

    /** Tells the pool of a failure, which the exception handler or a wrapper's future would hide from it. */
    private record Call(MethodInvocation call, Handover handover) implements MethodInvocation {
        @Override
        public @Nullable Object proceed() throws Throwable {
            Handover.withdraw();
            try {
                Object result = call.proceed();
                if (result instanceof Future<?> future) {
                    future.get();
                }
                return result;
            } catch (Throwable failure) {
                if (handover.isTaken()) {
                    Internals.markFailed();
                }
                throw failure;
            }
        }

        @Override
        public Method getMethod() {
            return call.getMethod();
        }

        @Override
        public @Nullable Object[] getArguments() {
            return call.getArguments();
        }

        @Override
        public @Nullable Object getThis() {
            return call.getThis();
        }

        @Override
        public AccessibleObject getStaticPart() {
            return call.getStaticPart();
        }
    }
}
