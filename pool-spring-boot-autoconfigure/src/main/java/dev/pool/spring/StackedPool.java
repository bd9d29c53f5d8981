package dev.pool.spring;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.spring.tuning.RunningPool;
import dev.pool.spring.tuning.SettingsStack;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** The pool behind a bean. Whatever the program changes on it goes through the bean's stack of settings. */
class StackedPool extends PoolExecutor {
    private final SettingsStack stack;

    StackedPool(PoolBuilder builder, SettingsStack stack) {
        super(builder);
        this.stack = stack;
    }

    /** The stack's own way in. */
    final RunningPool running() {
        return new RunningPool() {
            @Override
            public PoolSettings settings() {
                return StackedPool.this.settings();
            }

            @Override
            public PoolSettings retune(UnaryOperator<PoolSettings> change) {
                return StackedPool.super.retune(change);
            }
        };
    }

    @Override
    public PoolSettings retune(UnaryOperator<PoolSettings> change) {
        return stack.retune(change);
    }

    @Override
    public void setCorePoolSize(int size) {
        stack.set(Setting.CORE_SIZE, size);
    }

    @Override
    public void setMaximumPoolSize(int size) {
        stack.set(Setting.MAX_SIZE, size);
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        stack.set(Setting.KEEP_ALIVE, Duration.ofNanos(unit.toNanos(time)));
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        stack.set(Setting.ALLOW_CORE_THREAD_TIMEOUT, allow);
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        synchronized (stack) {
            super.setRejectedExecutionHandler(handler);
            // One of the JDK's handlers is taken as a policy. Any other is kept, and excludes one.
            if (getRejectedExecutionHandler() == handler) {
                stack.unset(Setting.REJECTION_POLICY);
            } else {
                stack.noteSet(Setting.REJECTION_POLICY, settings().rejectionPolicy());
            }
        }
    }
}
