package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.settings.PoolSettings;
import dev.pool.spring.autoconfigure.PoolAutoConfiguration;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.PoolProperties;
import org.assertj.core.api.AbstractStringAssert;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Small applications to test in. */
public final class Apps {
    /** What Boot alone sets up for tasks. */
    public static final ApplicationContextRunner STOCK = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    PropertyPlaceholderAutoConfiguration.class,
                    TaskExecutionAutoConfiguration.class,
                    TaskSchedulingAutoConfiguration.class));

    /** The same with the starter's pools. */
    public static final ApplicationContextRunner STARTER =
            STOCK.withConfiguration(AutoConfigurations.of(PoolAutoConfiguration.class));

    private Apps() {}

    public static PoolTaskExecutor pool(ApplicationContext context, String name) {
        return context.getBean(name, PoolTaskExecutor.class);
    }

    public static PoolTaskExecutor defaultPool(ApplicationContext context) {
        return pool(context, PoolProperties.DEFAULT_POOL);
    }

    /** The mistake that stopped the context, in the words of the failure report. */
    public static AbstractStringAssert<?> assertMistake(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        for (Throwable cause = context.getStartupFailure(); cause != null; cause = cause.getCause()) {
            if (cause instanceof PoolConfigurationException) {
                return assertThat(cause.getMessage());
            }
        }
        throw new AssertionError("The context failed for another reason", context.getStartupFailure());
    }

    public static PoolSettings settings(PoolTaskExecutor pool) {
        return pool.getThreadPoolExecutor().settings();
    }
}
