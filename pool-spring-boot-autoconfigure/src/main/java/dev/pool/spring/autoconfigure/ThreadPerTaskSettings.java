package dev.pool.spring.autoconfigure;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.tuning.Layer;
import dev.pool.spring.tuning.SettingsStack;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;

/**
 * Runs no task. It records what Boot's builder, with its keys and customizers, would make of the executor that Boot
 * uses on virtual threads, for the pool that takes its place.
 */
@SuppressWarnings("serial")
final class ThreadPerTaskSettings extends SimpleAsyncTaskExecutor {
    private boolean virtual;
    private boolean rejects;
    private long terminationMillis;
    private transient @Nullable TaskDecorator decorator;

    @Override
    public void setVirtualThreads(boolean virtual) {
        this.virtual = virtual;
    }

    @Override
    public void setRejectTasksWhenLimitReached(boolean rejects) {
        this.rejects = rejects;
    }

    @Override
    public void setTaskTerminationTimeout(long millis) {
        terminationMillis = millis;
    }

    @Override
    public void setTaskDecorator(TaskDecorator decorator) {
        this.decorator = decorator;
    }

    void copyTo(PoolTaskExecutor executor, SettingsStack stack) {
        stack.put(Layer.BOOT, Setting.VIRTUAL_THREADS, virtual);
        stack.put(Layer.BOOT, Setting.THREAD_NAME_PREFIX, getThreadNamePrefix());
        int limit = getConcurrencyLimit();
        if (limit > 0) {
            stack.put(Layer.BOOT, Setting.MAX_SIZE, limit);
            stack.put(Layer.BOOT, Setting.GROWTH, Growth.THREADS_FIRST);
            stack.put(Layer.BOOT, Setting.REJECTION_POLICY, rejects ? RejectionPolicy.ABORT : RejectionPolicy.BLOCK);
        }
        if (limit > 0 ? rejects : !virtual) {
            stack.put(Layer.BOOT, Setting.QUEUE_CAPACITY, 0);
        }
        if (decorator != null) {
            executor.setTaskDecorator(decorator);
        }
        if (!virtual && getThreadFactory() != null) {
            executor.setThreadFactory(getThreadFactory());
        }
        if (terminationMillis > 0) {
            executor.setWaitForTasksToCompleteOnShutdown(true);
            executor.setAwaitTerminationMillis(terminationMillis);
        }
    }
}
