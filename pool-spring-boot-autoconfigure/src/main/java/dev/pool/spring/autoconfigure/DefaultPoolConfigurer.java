package dev.pool.spring.autoconfigure;

import dev.pool.spring.properties.PoolProperties;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/** Points plain {@code @Async} at the default pool, where Boot has backed off and taken its own configurer along. */
final class DefaultPoolConfigurer implements AsyncConfigurer {
    private final BeanFactory beans;

    DefaultPoolConfigurer(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Executor getAsyncExecutor() {
        return beans.getBean(PoolProperties.DEFAULT_POOL, Executor.class);
    }
}
