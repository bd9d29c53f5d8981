package dev.pool.spring.async;

import dev.pool.spring.properties.PoolProperties;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Puts the pools' interceptor in the place of Spring's on each {@code @Async} proxy, since Spring's tells an executor
 * neither a task's name nor that a void method failed. Having no order, it runs after the processor that makes those
 * proxies. Public only for the auto-configuration.
 */
public final class AsyncMethodsPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {
    private record Replaced(Advisor original, Class<?> beanClass) {}

    /** Known by its type, since asking other advisors for their advice can create beans. */
    @SuppressWarnings("serial")
    private static final class StandIn extends DefaultPointcutAdvisor {
        StandIn(SpringAsync spring, Class<?> beanClass, ConfigurableListableBeanFactory beans) {
            super(spring.pointcut(), new PoolInterceptor(spring, beanClass, beans));
        }
    }

    private final ConfigurableListableBeanFactory beans;
    private final AsyncAdvisors advisors;

    /** Shared by all beans of a class, so that prototypes do not work out their methods again. */
    private final Map<Replaced, Advisor> replacements = new ConcurrentHashMap<>();

    /**
     * For the auto-configuration.
     *
     * @param beans the context's beans
     */
    public AsyncMethodsPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.advisors = new AsyncAdvisors(beans);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        adopt(bean, beanName);
        return bean;
    }

    /** Another processor may have put a proxy of its own around the asynchronous one, or inside it. */
    private void adopt(@Nullable Object bean, String name) {
        boolean asynchronous = false;
        Advised frozen = null;
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            asynchronous |= adoptLayer(proxy, name);
            if (proxy.isFrozen() && AopProxyUtils.getSingletonTarget(proxy) != null) {
                frozen = proxy;
            }
        }
        // Spring cannot add its advisor to a frozen proxy, nor see @Async through one that has only the interfaces.
        if (frozen != null && !asynchronous && advisors.makesProxies()) {
            AsyncMethodsCheck.refusePoolTaskOnFrozen(name, classOf(frozen));
        }
    }

    /** Returns whether this proxy makes calls asynchronous. */
    private boolean adoptLayer(Advised proxy, String name) {
        boolean asynchronous = false;
        for (Advisor advisor : proxy.getAdvisors()) {
            SpringAsync spring = advisors.of(advisor, AopUtils.getTargetClass(proxy));
            if (spring != null && proxy.isFrozen()) {
                AsyncMethodsCheck.refusePoolTaskOnFrozen(name, classOf(proxy));
            } else if (spring != null) {
                Advisor standIn = replacements.computeIfAbsent(
                        new Replaced(advisor, classOf(proxy)), key -> new StandIn(spring, key.beanClass(), beans));
                proxy.replaceAdvisor(advisor, standIn);
            }
            asynchronous |= spring != null || advisor instanceof StandIn;
        }
        return asynchronous;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!advisors.makesProxies() && !advisors.isWoven()) {
            return;
        }
        for (String name : beans.getBeanDefinitionNames()) {
            adopt(beans.getSingleton(name), name); // One that a post-processor needed was made before this one.
        }
        // A slice leaves out executors and @EnableAsync on purpose, so there a mistake shows at the method's first
        // call.
        if (PoolProperties.isSlice(
                beans.getBean(ConfigurableApplicationContext.ENVIRONMENT_BEAN_NAME, Environment.class))) {
            return;
        }
        new AsyncMethodsCheck(beans, advisors)
                .checkAll(replacements.keySet().stream()
                        .<Class<?>>map(Replaced::beanClass)
                        .toList());
    }

    private static Class<?> classOf(Object proxy) {
        return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(proxy));
    }
}
