package dev.pool.spring.autoconfigure;

import static dev.pool.spring.properties.PoolProperties.SCHEDULER;

import dev.pool.core.settings.Setting;
import dev.pool.spring.PoolTaskScheduler;
import dev.pool.spring.properties.Value;
import dev.pool.spring.tuning.Baseline;
import dev.pool.spring.tuning.Layer;
import dev.pool.spring.tuning.PoolOwner;
import dev.pool.spring.tuning.SettingsStack;
import dev.pool.spring.tuning.SettingsStacks;
import java.time.Clock;
import java.time.Duration;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.task.TaskSchedulingProperties;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.util.ErrorHandler;

/** Makes the bean {@code taskScheduler}, with all that Boot would have given the one in whose place it stands. */
final class SchedulerFactory {
    private final ConfigurableListableBeanFactory beans;
    private final SettingsStacks stacks;

    SchedulerFactory(ConfigurableListableBeanFactory beans, SettingsStacks stacks) {
        this.beans = beans;
        this.stacks = stacks;
    }

    /** Boot's builder is left out for the reason that {@link PoolFactory} gives, and so is its default of one thread. */
    PoolTaskScheduler inPlaceOfBootsPool() {
        PoolTaskScheduler scheduler = create(Baseline.BOOT_SCHEDULER);
        PoolFactory.decoratorOf(beans).ifPresent(scheduler::setTaskDecorator);
        beans.getBeanProvider(TaskSchedulingProperties.class).ifAvailable(boot -> {
            scheduler.setWaitForTasksToCompleteOnShutdown(boot.getShutdown().isAwaitTermination());
            Duration period = boot.getShutdown().getAwaitTerminationPeriod();
            if (period != null) {
                scheduler.setAwaitTerminationMillis(period.toMillis());
            }
        });
        beans.getBeanProvider(ThreadPoolTaskSchedulerCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(scheduler));
        return scheduler;
    }

    PoolTaskScheduler fromApplicationsBuilder() {
        return beans.getBean(ThreadPoolTaskSchedulerBuilder.class).configure(create(Baseline.POOL));
    }

    PoolTaskScheduler inPlaceOfBootsVirtualThreads() {
        Value virtual = stacks.configuration().scheduler().read().get(Setting.VIRTUAL_THREADS);
        if (virtual != null && virtual.value().equals(false)) {
            return inPlaceOfBootsPool();
        }
        PoolTaskScheduler scheduler = create(Baseline.BOOT_THREAD_PER_TASK);
        SettingsStack stack = stacks.get(SCHEDULER);
        try (Relay relay =
                beans.getBean(SimpleAsyncTaskSchedulerBuilder.class).configure(new Relay(scheduler, stack))) {
            stack.put(Layer.BOOT, Setting.THREAD_NAME_PREFIX, relay.getThreadNamePrefix());
            if (relay.getConcurrencyLimit() > 0) {
                stack.put(Layer.BOOT, Setting.MAX_SIZE, relay.getConcurrencyLimit());
            }
        }
        return scheduler;
    }

    private PoolTaskScheduler create(Baseline baseline) {
        return PoolOwner.making(beans, SCHEDULER, baseline, PoolTaskScheduler::new);
    }

    /** Runs no task. It passes on what Boot's builder and its customizers would do to Boot's scheduler. */
    @SuppressWarnings("serial")
    private static final class Relay extends SimpleAsyncTaskScheduler {
        private final PoolTaskScheduler scheduler;
        private final transient SettingsStack stack;

        Relay(PoolTaskScheduler scheduler, SettingsStack stack) {
            this.scheduler = scheduler;
            this.stack = stack;
        }

        @Override
        public void setVirtualThreads(boolean virtual) {
            stack.put(Layer.BOOT, Setting.VIRTUAL_THREADS, virtual);
        }

        @Override
        public void setTaskDecorator(TaskDecorator decorator) {
            scheduler.setTaskDecorator(decorator);
        }

        @Override
        public void setErrorHandler(ErrorHandler handler) {
            scheduler.setErrorHandler(handler);
        }

        @Override
        public void setClock(Clock clock) {
            scheduler.setClock(clock);
        }

        @Override
        public void setPhase(int phase) {
            scheduler.setPhase(phase);
        }

        @Override
        public void setTaskTerminationTimeout(long millis) {
            scheduler.setWaitForTasksToCompleteOnShutdown(millis > 0);
            scheduler.setAwaitTerminationMillis(millis);
        }
    }
}
