package dev.pool.spring;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** The pools of one application context. Injecting this bean creates none of them; the first call does. */
public final class Pools implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private volatile @Nullable List<PoolTaskExecutor> all;

    /**
     * For the auto-configuration.
     *
     * @param beans the context's beans
     */
    public Pools(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /** {@return the default pool, if there is one, and then the named pools by name} */
    public List<PoolTaskExecutor> all() {
        List<PoolTaskExecutor> known = all;
        return known != null ? known : lookUp();
    }

    /**
     * Finds a pool.
     *
     * @param name its name, which is its bean's
     * @return the pool, or empty if there is none
     */
    public Optional<PoolTaskExecutor> find(String name) {
        return all().stream().filter(pool -> pool.getPoolName().equals(name)).findFirst();
    }

    /** Fixes the list. Until now it could lack a pool that was still being made. */
    @Override
    public void afterSingletonsInstantiated() {
        all = lookUp();
    }

    private List<PoolTaskExecutor> lookUp() {
        return beans.getBeansOfType(PoolTaskExecutor.class, false, false).values().stream()
                .sorted(Comparator.comparing((PoolTaskExecutor pool) -> !pool.isDefaultPool())
                        .thenComparing(PoolTaskExecutor::getPoolName))
                .toList();
    }
}
