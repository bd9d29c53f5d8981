package dev.pool.spring.autoconfigure;

import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;

import dev.pool.core.settings.Setting;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.properties.Value;
import dev.pool.spring.tuning.Baseline;
import dev.pool.spring.tuning.PoolOwner;
import dev.pool.spring.tuning.SettingsStacks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.task.TaskExecutionProperties;
import org.springframework.boot.task.SimpleAsyncTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/**
 * Makes the beans of the configured pools. The default pool gets all that Boot would have given the executor in whose
 * place it stands. The registrar chooses the method, so that ahead-of-time processing keeps the choice.
 */
final class PoolFactory {
    private final ConfigurableListableBeanFactory beans;
    private final SettingsStacks stacks;

    PoolFactory(ConfigurableListableBeanFactory beans, SettingsStacks stacks) {
        this.beans = beans;
        this.stacks = stacks;
    }

    PoolTaskExecutor named(String name) {
        return create(name, Baseline.POOL);
    }

    /**
     * Boot's builder is left out, since it hands its keys, their defaults and the customizers' values to the same
     * setters, where their ranks could not be told apart. One that a post-processor has changed is the application's own.
     */
    PoolTaskExecutor inPlaceOfBootsPool() {
        if (beans.getBean(BuilderReplacement.class).hasMade(beans.getBean(ThreadPoolTaskExecutorBuilder.class))) {
            return fromApplicationsBuilder();
        }
        PoolTaskExecutor executor = create(DEFAULT_POOL, Baseline.BOOT_POOL);
        TaskExecutionProperties boot = beans.getBean(TaskExecutionProperties.class);
        executor.setAcceptTasksAfterContextClose(boot.getPool().getShutdown().isAcceptTasksAfterContextClose());
        executor.setWaitForTasksToCompleteOnShutdown(boot.getShutdown().isAwaitTermination());
        Duration period = boot.getShutdown().getAwaitTerminationPeriod();
        if (period != null) {
            executor.setAwaitTerminationMillis(period.toMillis());
        }
        beans.getBeanProvider(ThreadPoolTaskExecutorCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(executor));
        return executor;
    }

    /** With a builder of the application's own, Boot's keys and customizers have no say, and Spring's defaults hold. */
    PoolTaskExecutor fromApplicationsBuilder() {
        return beans.getBean(ThreadPoolTaskExecutorBuilder.class).configure(create(DEFAULT_POOL, Baseline.SPRING));
    }

    PoolTaskExecutor inPlaceOfBootsVirtualThreads() {
        Value virtual = stacks.configuration().pool(DEFAULT_POOL).read().get(Setting.VIRTUAL_THREADS);
        if (virtual != null && virtual.value().equals(false)) {
            return inPlaceOfBootsPool();
        }
        PoolTaskExecutor executor = create(DEFAULT_POOL, Baseline.BOOT_THREAD_PER_TASK);
        beans.getBean(SimpleAsyncTaskExecutorBuilder.class)
                .configure(new ThreadPerTaskSettings())
                .copyTo(executor, stacks.get(DEFAULT_POOL));
        return executor;
    }

    private PoolTaskExecutor create(String name, Baseline baseline) {
        PoolTaskExecutor executor = PoolOwner.making(beans, name, baseline, PoolTaskExecutor::new);
        decoratorOf(beans).ifPresent(executor::setTaskDecorator);
        return executor;
    }

    static Optional<TaskDecorator> decoratorOf(ConfigurableListableBeanFactory beans) {
        List<TaskDecorator> decorators =
                beans.getBeanProvider(TaskDecorator.class).orderedStream().toList();
        return decorators.size() > 1
                ? Optional.of(new CompositeTaskDecorator(decorators))
                : decorators.stream().findFirst();
    }
}
