package dev.pool.spring;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolScheduler;
import dev.pool.core.TaskOptions;
import dev.pool.core.internal.schedule.Pause;
import dev.pool.core.internal.schedule.Recurrence;
import dev.pool.core.internal.schedule.Schedule;
import dev.pool.core.starter.Internals;
import dev.pool.spring.scheduling.JobOptions;
import dev.pool.spring.scheduling.ScheduledMethod;
import dev.pool.spring.scheduling.TriggeredTask;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.TaskUtils;
import org.springframework.util.ErrorHandler;

/**
 * A scheduler as a bean: Spring's {@link ThreadPoolTaskScheduler}, running on a {@link PoolScheduler}. Any key under
 * {@code pool.scheduler} makes the bean {@code taskScheduler} one of these.
 *
 * <p>A job that throws goes to the error handler and on to its next run, as in Spring, and counts as failed. A stopped
 * scheduler fires no timer until it is started again. When the context closes, the runs that have started or are due
 * finish as the tasks of any pool do, and all other timers are cancelled, whatever Spring's two shutdown policies say.
 */
@SuppressWarnings("serial")
public class PoolTaskScheduler extends SchedulerSetters {
    private transient volatile @Nullable ErrorHandler errorHandler;
    private transient volatile @Nullable ApplicationContext context;
    private transient volatile boolean stopped;
    private transient volatile boolean closing;

    /** Stands in for {@code new ThreadPoolTaskScheduler()} in a {@code @Bean} method, and is a pool of the bean's name. */
    public PoolTaskScheduler() {}

    /**
     * Gives the scheduler behind this bean, for its jobs and its statistics.
     *
     * @return the scheduler
     * @throws IllegalStateException before initialization
     */
    public PoolScheduler getPoolScheduler() {
        return pool.scheduler();
    }

    private Schedule jobs() {
        return Internals.of(pool.scheduler()).schedule();
    }

    @Override
    public void setErrorHandler(ErrorHandler handler) {
        super.setErrorHandler(handler);
        errorHandler = handler;
    }

    // ---- Jobs.

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        TriggeredTask triggered = new TriggeredTask(guarded(task, true), trigger, getClock());
        long delay = triggered.nextDelay();
        return delay == Recurrence.NEVER
                ? null
                : accepted(() -> jobs().recurring(optionsOf(task), triggered, delay, triggered));
    }

    /** A method that is scheduled once is a job all the same, and has a row. */
    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return accepted(() -> methodOf(task) != null
                ? jobs().recurring(optionsOf(task), guarded(task, true), until(start), () -> Recurrence.NEVER)
                : jobs().once(optionsOf(task), guarded(task, false), until(start)));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return accepted(() ->
                jobs().atFixedRate(optionsOf(task), guarded(task, true), until(start), NANOSECONDS.convert(period)));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(task, Instant.EPOCH, period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return accepted(() ->
                jobs().withFixedDelay(optionsOf(task), guarded(task, true), until(start), NANOSECONDS.convert(delay)));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return scheduleWithFixedDelay(task, Instant.EPOCH, delay);
    }

    /** The handler has logged a failure, or chosen not to, and there is no future to carry it further. */
    @Override
    public void execute(Runnable task) {
        pool.execute(optionsOf(task), guarded(task, true));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return pool.submit(optionsOf(task), guarded(task, false));
    }

    @Override
    @SuppressWarnings("NullAway") // As in Spring, the result is null if the handler swallows a failure.
    public <T> Future<T> submit(Callable<T> task) {
        ErrorHandler handler = handler(false);
        return pool.submit(optionsOf(task), () -> {
            try {
                return task.call();
            } catch (Throwable failure) {
                handler.handleError(
                        failure instanceof UndeclaredThrowableException wrapper
                                ? wrapper.getUndeclaredThrowable()
                                : failure);
                return null;
            }
        });
    }

    private long until(Instant time) {
        return NANOSECONDS.convert(Duration.between(getClock().instant(), time));
    }

    private Runnable guarded(Runnable task, boolean goesOn) {
        return TaskUtils.decorateTaskWithErrorHandler(task, handler(goesOn), goesOn);
    }

    private ErrorHandler handler(boolean goesOn) {
        ErrorHandler own = errorHandler;
        ErrorHandler handler = own != null ? own : TaskUtils.getDefaultErrorHandler(goesOn);
        return failure -> {
            Internals.markFailed();
            handler.handleError(failure);
        };
    }

    private @Nullable ScheduledMethod methodOf(Object task) {
        ConfigurableListableBeanFactory beans = pool.beans();
        return ScheduledMethod.of(task, beans == null ? null : beans.getBeanClassLoader());
    }

    /** Any task but a method is named for its class, as on other pools. */
    private TaskOptions optionsOf(Object task) {
        ScheduledMethod method = methodOf(task);
        ConfigurableListableBeanFactory beans = pool.beans();
        JobOptions options = method == null || beans == null
                ? null
                : beans.getBeanProvider(JobOptions.class).getIfAvailable();
        return method != null && options != null
                ? options.of(method)
                : TaskOptions.named(Internals.of(pool.scheduler()).originOf(ScheduledMethod.unwrap(task)));
    }

    private static ScheduledFuture<?> accepted(Supplier<ScheduledFuture<?>> scheduling) {
        try {
            return scheduling.get();
        } catch (RejectedExecutionException e) {
            throw new TaskRejectedException(String.valueOf(e.getMessage()), e);
        }
    }

    // ---- Life. The drain, a phase later, waits for the runs.

    @Override
    public void setApplicationContext(ApplicationContext context) {
        super.setApplicationContext(context);
        this.context = context;
    }

    /** Spring shuts it down now, unless it is to take tasks until it is destroyed. Even then no job may keep it busy. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        super.onApplicationEvent(event);
        if (event.getApplicationContext() == context) {
            closing = true;
            if (!stopped) {
                jobs().setPause(Pause.PERIODIC);
            }
        }
    }

    @Override
    public boolean isRunning() {
        return !stopped && pool.pool != null && !pool.scheduler().isTerminated();
    }

    @Override
    public void start() {
        stopped = false;
        jobs().setPause(Pause.NONE);
    }

    @Override
    public void stop() {
        stopped = true;
        if (!closing) {
            jobs().setPause(Pause.ALL);
        }
    }

    @Override
    public void stop(Runnable callback) {
        stop();
        callback.run();
    }

    @Override
    public void destroy() {
        pool.destroy();
    }

    /** Cancels the timers, waits for the runs as the context's shutdown would, and then gives them up as that does. */
    @Override
    public void shutdown() {
        pool.shutdown();
    }
}
