package dev.pool.spring.tuning;

import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;

/**
 * The bean on whose behalf this thread is making pools. It lets {@code new PoolTaskExecutor()} know its name and its
 * context from the start, which a callback would tell too late for a pool that is initialized by hand, and never for one
 * inside a wrapper.
 */
public final class PoolOwner {
    private static final ThreadLocal<@Nullable PoolOwner> CURRENT = new ThreadLocal<>();

    private final ConfigurableListableBeanFactory beans;
    private final String name;

    /** Null for a bean that takes no pools in. */
    private final @Nullable Baseline baseline;

    /** The bean that was being made when this one began. */
    private final @Nullable PoolOwner outer;

    /** Whether the container is making the bean, and so may fail without a word. */
    private final boolean tracked;

    private int pools;

    private PoolOwner(
            ConfigurableListableBeanFactory beans, String name, @Nullable Baseline baseline, boolean tracked) {
        this.tracked = tracked;
        this.beans = beans;
        this.name = name;
        this.baseline = baseline;
        this.outer = CURRENT.get();
    }

    /**
     * Runs code whose pools are to belong to a context.
     *
     * @param <T> the type of the result
     * @param beans the context's beans
     * @param name the first pool's name
     * @param baseline what the pools stand in for
     * @param maker the code
     * @return its result
     */
    public static <T extends @Nullable Object> T making(
            ConfigurableListableBeanFactory beans, String name, Baseline baseline, Supplier<T> maker) {
        PoolOwner owner = new PoolOwner(beans, name, baseline, false);
        CURRENT.set(owner);
        try {
            return maker.get();
        } finally {
            owner.end();
        }
    }

    /**
     * Adds a new pool's stack to its owner's context.
     *
     * @param stack the stack
     * @return the context's beans, or null if the pool has no owner
     */
    public static @Nullable ConfigurableListableBeanFactory adopt(SettingsStack stack) {
        PoolOwner owner = CURRENT.get();
        while (owner != null && owner.tracked && !owner.beans.isCurrentlyInCreation(owner.name)) {
            owner.end();
            owner = owner.outer;
        }
        if (owner == null || owner.baseline == null || !owner.beans.containsLocalBean(SettingsStacks.BEAN)) {
            return null;
        }
        SettingsStacks stacks = owner.beans.getBean(SettingsStacks.BEAN, SettingsStacks.class);
        String name;
        do {
            name = ++owner.pools == 1 ? owner.name : owner.name + "-" + owner.pools;
        } while (stacks.find(name).isPresent() && !owner.beans.isCurrentlyInCreation(name));
        stacks.add(stack, name, owner.baseline);
        return owner.beans;
    }

    /** Also ends those that began later and failed, of which no callback tells. */
    private void end() {
        if (outer == null) {
            CURRENT.remove();
        } else {
            CURRENT.set(outer);
        }
    }

    /** Makes each singleton that is an executor, or an {@code AsyncConfigurer}, the owner while it is being made. */
    public static final class Tracker implements InstantiationAwareBeanPostProcessor, DisposableBean {
        private final ConfigurableListableBeanFactory beans;

        /**
         * Makes the tracker.
         *
         * @param beans the context's beans
         */
        public Tracker(ConfigurableListableBeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public @Nullable Object postProcessBeforeInstantiation(Class<?> type, String name) {
            if (beans.containsBeanDefinition(name)
                    && beans.getMergedBeanDefinition(name).isSingleton()) {
                boolean owns = Executor.class.isAssignableFrom(type) || AsyncConfigurer.class.isAssignableFrom(type);
                // Any other bean needs an entry only to hide an owner that depends on it.
                if (owns || CURRENT.get() != null) {
                    CURRENT.set(new PoolOwner(beans, name, owns ? Baseline.SPRING : null, true));
                }
            }
            return null;
        }

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            for (PoolOwner owner = CURRENT.get(); owner != null; owner = owner.outer) {
                if (owner.beans == beans && owner.name.equals(name)) {
                    owner.end();
                    break;
                }
            }
            return bean;
        }

        /** A failed startup destroys its beans on the thread that was making them. */
        @Override
        public void destroy() {
            for (PoolOwner owner = CURRENT.get(); owner != null; owner = owner.outer) {
                if (owner.beans == beans) {
                    owner.end();
                }
            }
        }
    }
}
