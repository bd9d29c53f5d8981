package dev.pool.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.core.PriorityOrdered;

/** Tells whether a post-processor has replaced Boot's builder. That is immutable, so any change makes a new one. */
final class BuilderReplacement implements BeanPostProcessor, PriorityOrdered {
    private volatile @Nullable Object original;

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ThreadPoolTaskExecutorBuilder) {
            original = bean;
        }
        return bean;
    }

    boolean hasMade(ThreadPoolTaskExecutorBuilder builder) {
        return original != null && original != builder;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
