package dev.pool.spring;

import dev.pool.spring.scheduling.JdkSchedulerView;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The half of {@link PoolTaskScheduler} that passes Spring's setters on to the pool inside it, and starts that. */
@SuppressWarnings("serial")
abstract class SchedulerSetters extends ThreadPoolTaskScheduler {
    final SchedulerPool pool = new SchedulerPool();

    SchedulerSetters() {
        super.setThreadNamePrefix(null); // Or initialize() would set it to the bean's name.
    }

    @Override
    protected ScheduledExecutorService createExecutor(
            int unusedSize, ThreadFactory springsFactory, RejectedExecutionHandler unusedHandler) {
        // A subclass may override how threads are made.
        if (springsFactory != this || getClass().getSuperclass() != SchedulerSetters.class) {
            pool.setThreadFactory(springsFactory);
        }
        pool.initialize();
        return new JdkSchedulerView(pool::scheduler, pool.stack);
    }

    @Override
    public void setBeanName(String name) {
        super.setBeanName(name);
        pool.setBeanName(name);
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        pool.setApplicationContext(context);
    }

    /** Sets {@code core-size}. */
    @Override
    public void setPoolSize(int size) {
        super.setPoolSize(size);
        pool.setCorePoolSize(size);
    }

    @Override
    public int getPoolSize() {
        return pool.getPoolSize();
    }

    @Override
    public void setTaskDecorator(TaskDecorator decorator) {
        pool.setTaskDecorator(decorator);
    }

    @Override
    public void setRejectedExecutionHandler(@Nullable RejectedExecutionHandler handler) {
        pool.setRejectedExecutionHandler(handler);
    }

    @Override
    public void setWaitForTasksToCompleteOnShutdown(boolean wait) {
        super.setWaitForTasksToCompleteOnShutdown(wait);
        pool.setWaitForTasksToCompleteOnShutdown(wait);
    }

    @Override
    public void setAwaitTerminationSeconds(int seconds) {
        pool.setAwaitTerminationSeconds(seconds);
    }

    @Override
    public void setAwaitTerminationMillis(long millis) {
        pool.setAwaitTerminationMillis(millis);
    }

    @Override
    public String getThreadNamePrefix() {
        return pool.getThreadNamePrefix();
    }

    @Override
    public void setThreadNamePrefix(@Nullable String prefix) {
        pool.setThreadNamePrefix(prefix);
    }

    @Override
    public void setThreadPriority(int priority) {
        super.setThreadPriority(priority);
        pool.setThreadPriority(priority);
    }

    @Override
    public void setDaemon(boolean daemon) {
        super.setDaemon(daemon);
        pool.setDaemon(daemon);
    }

    @Override
    public void setThreadGroup(@Nullable ThreadGroup group) {
        super.setThreadGroup(group);
        pool.setThreadGroup(group);
    }

    @Override
    public void setThreadGroupName(String name) {
        super.setThreadGroupName(name);
        pool.setThreadGroupName(name);
    }
}
