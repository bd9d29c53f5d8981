package dev.pool.spring.async;

import dev.pool.core.TaskOptions;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.scheduling.JobOptions;
import dev.pool.spring.scheduling.ScheduledMethod;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;

/** Reads {@link PoolTask} on scheduled methods, and warns of one that no pool has read. For the auto-configuration. */
public final class ScheduledMethods implements JobOptions, ApplicationListener<ContextRefreshedEvent> {
    private static final Log log = LogFactory.getLog(PoolTask.class);

    private final ConfigurableListableBeanFactory beans;

    /** Those that a pool has asked about, or that have been warned of. */
    private final Set<ScheduledMethod> seen = ConcurrentHashMap.newKeySet();

    /**
     * Makes the reader.
     *
     * @param beans the context's beans
     */
    public ScheduledMethods(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    static boolean isScheduled(Method method) {
        return !AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class)
                .isEmpty();
    }

    @Override
    public TaskOptions of(ScheduledMethod job) {
        seen.add(job);
        String label = TaskControls.label(job.beanClass(), job.method());
        PoolTask task = TaskControls.find(PoolTask.class, job.beanClass(), job.method());
        if (task == null || isAsync(job)) {
            return TaskOptions.named(label);
        }
        if (task.priority() == 0 && task.key().isBlank()) {
            return new TaskControls(job.beanClass(), job.method(), beans).options();
        }
        if (hasOwnAnnotation(job)) {
            throw new PoolConfigurationException(
                    "@PoolTask on " + label + " has a key or a priority, and jobs start in the order of their times.",
                    "Remove it: the runs of one job never overlap.");
        }
        return TaskOptions.named(label); // The class's annotation is meant for its asynchronous methods.
    }

    /** The scheduler then only passes the call on, and the annotation is for the pool that runs it. */
    private static boolean isAsync(ScheduledMethod job) {
        return TaskControls.find(Async.class, job.beanClass(), job.method()) != null;
    }

    private static boolean hasOwnAnnotation(ScheduledMethod job) {
        return AnnotatedElementUtils.hasAnnotation(job.method(), PoolTask.class);
    }

    /** Spring schedules the jobs in a listener that is a post-processor, and so comes before this one. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        for (ScheduledTaskHolder holder :
                beans.getBeansOfType(ScheduledTaskHolder.class, false, false).values()) {
            for (ScheduledTask task : holder.getScheduledTasks()) {
                ScheduledMethod job = ScheduledMethod.of(task.getTask().getRunnable(), beans.getBeanClassLoader());
                if (job != null && hasOwnAnnotation(job) && !isAsync(job) && isOwn(event) && seen.add(job)) {
                    log.warn("@PoolTask on " + TaskControls.label(job.beanClass(), job.method())
                            + " has no effect: its scheduler is not a pool. Set a key such as pool.scheduler.max-size,"
                            + " or make the application's own scheduler a PoolTaskScheduler.");
                }
            }
        }
    }

    private boolean isOwn(ContextRefreshedEvent event) {
        return event.getApplicationContext().getAutowireCapableBeanFactory() == beans;
    }
}
