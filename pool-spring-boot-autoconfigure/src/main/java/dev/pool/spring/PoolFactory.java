package dev.pool.spring;

import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolProperties;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.autoconfigure.task.TaskExecutionProperties;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/** Makes the pools' beans. Public only so that the auto-configuration, and Spring's generated code, can call it. */
public final class PoolFactory {
    private final PoolProperties properties;
    private final ConfigurableBeanFactory beans;

    /**
     * For the auto-configuration.
     *
     * @param properties the configuration at startup
     * @param beans where decorators and customizers are found
     */
    public PoolFactory(PoolProperties properties, ConfigurableBeanFactory beans) {
        this.properties = properties;
        this.beans = beans;
    }

    /**
     * Makes one pool's bean.
     *
     * @param name the pool's name
     * @return the bean, for the container to initialize
     */
    public PoolTaskExecutor create(String name) {
        ConfiguredPool configured = properties.pool(name);
        List<PoolCustomizer> customizers =
                beans.getBeanProvider(PoolCustomizer.class).orderedStream().toList();
        Blueprint blueprint = new Blueprint(configured, customizers, beans.getBeanClassLoader());
        PoolTaskExecutor executor = new PoolTaskExecutor(blueprint);

        List<TaskDecorator> decorators =
                beans.getBeanProvider(TaskDecorator.class).orderedStream().toList();
        if (!decorators.isEmpty()) {
            executor.setTaskDecorator(new CompositeTaskDecorator(decorators));
        }
        if (configured.isDefault()) {
            beans.getBeanProvider(ThreadPoolTaskExecutorBuilder.class)
                    .ifUnique(builder -> blueprint.ignoring(bootsValues(), () -> builder.configure(executor)));
        }
        return executor;
    }

    /**
     * Before it calls the customizers, Boot's builder passes all of {@code spring.task.execution.*} to the setters,
     * defaults included. Those that the user did set are in the configuration already, in their proper rank.
     */
    private Map<Setting, Object> bootsValues() {
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        beans.getBeanProvider(TaskExecutionProperties.class).ifUnique(boot -> {
            TaskExecutionProperties.Pool pool = boot.getPool();
            values.put(Setting.CORE_SIZE, pool.getCoreSize());
            values.put(Setting.MAX_SIZE, pool.getMaxSize());
            values.put(Setting.QUEUE_CAPACITY, pool.getQueueCapacity());
            values.put(
                    Setting.KEEP_ALIVE, Duration.ofSeconds(pool.getKeepAlive().toSeconds()));
            values.put(Setting.ALLOW_CORE_THREAD_TIMEOUT, pool.isAllowCoreThreadTimeout());
            values.put(Setting.THREAD_NAME_PREFIX, boot.getThreadNamePrefix());
            Duration period = boot.getShutdown().getAwaitTerminationPeriod();
            if (period != null) {
                values.put(Setting.SHUTDOWN_TIMEOUT, Duration.ofMillis(period.toMillis()));
            }
        });
        return values;
    }
}
