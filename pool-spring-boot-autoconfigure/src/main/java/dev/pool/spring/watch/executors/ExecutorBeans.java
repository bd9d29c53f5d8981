package dev.pool.spring.watch.executors;

import dev.pool.core.settings.SettingText;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;

/**
 * Notes each executor bean as the application creates it, before another post-processor can hide it behind a proxy. It
 * creates none and returns each as it is.
 */
public final class ExecutorBeans implements BeanPostProcessor, PriorityOrdered {
    private static final Log LOG = LogFactory.getLog(ExecutorBeans.class);

    private final ConfigurableListableBeanFactory beans;
    private final boolean enabled;
    private final Map<String, Object> byName = new ConcurrentSkipListMap<>();

    /**
     * For the auto-configuration.
     *
     * @param beans the context's beans
     * @param enabled whether other executors are watched at all
     */
    public ExecutorBeans(ConfigurableListableBeanFactory beans, boolean enabled) {
        this.beans = beans;
        this.enabled = enabled;
    }

    boolean isEnabled() {
        return enabled;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (enabled && Adapters.isExecutor(bean) && isShared(name)) {
            note(ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name, bean);
        }
        return bean;
    }

    /** Whether there is one such bean at a time. */
    private boolean isShared(String name) {
        if (!beans.containsBeanDefinition(name)) {
            return false;
        }
        BeanDefinition definition = beans.getBeanDefinition(name);
        return definition.isSingleton() || "refresh".equals(definition.getScope());
    }

    /** Adds those that no post-processor saw: registered ready-made, or created before this one. */
    void noteOtherSingletons() {
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getSingleton(name);
            if (bean != null && Adapters.isExecutor(bean) && !byName.containsKey(name)) {
                note(name, bean);
            }
        }
    }

    /** A call on a proxy could run advice, or create its target. */
    private void note(String name, Object bean) {
        if (!AopUtils.isAopProxy(bean) && !isMock(bean)) {
            byName.put(name, bean);
            adapt(name, bean);
        }
    }

    /** A call on a test's mock or spy would count as an interaction, and race with its stubbing. */
    private static boolean isMock(Object bean) {
        try {
            Class<?> mockito = ClassUtils.forName("org.mockito.Mockito", null);
            Method details = mockito.getMethod("mockingDetails", Object.class);
            return (boolean) details.getReturnType().getMethod("isMock").invoke(details.invoke(null, bean));
        } catch (ReflectiveOperationException | LinkageError noMockito) {
            return false;
        }
    }

    /** New adapters of the beans' present executors, by the beans' names. */
    List<WatchedExecutor> adapters() {
        List<WatchedExecutor> adapters = new ArrayList<>();
        byName.forEach((name, bean) -> {
            WatchedExecutor adapter = adapt(name, bean);
            if (adapter != null) {
                adapters.add(adapter);
            }
        });
        return adapters;
    }

    /** A bean that cannot be read, such as one that is not initialized, must harm nothing. */
    private @Nullable WatchedExecutor adapt(String name, Object bean) {
        try {
            WatchedExecutor adapter = Adapters.ofBean(name, bean, beans);
            if (adapter != null) {
                adapter.attach();
            }
            return adapter;
        } catch (RuntimeException unreadable) {
            LOG.trace("The executor " + SettingText.quote(name) + " cannot be watched now.", unreadable);
            return null;
        }
    }
}
