package dev.pool.spring;

import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Makes the context's {@link Drain} before any pool, so that a pool that is no bean finds it too, and so that it is
 * destroyed after the application's beans. Public only for the auto-configuration.
 */
public final class DrainRegistrar implements BeanFactoryPostProcessor {
    private final ConfigurableApplicationContext context;

    /**
     * Makes the registrar.
     *
     * @param context the context
     */
    public DrainRegistrar(ConfigurableApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        Drain.of(context);
    }
}
