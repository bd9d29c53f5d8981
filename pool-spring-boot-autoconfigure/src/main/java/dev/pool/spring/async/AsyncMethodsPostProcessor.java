package dev.pool.spring.async;

import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.ClassUtils;

/**
 * Puts the pools' interceptor in the place of Spring's on each {@code @Async} proxy, since Spring's tells an executor
 * neither a task's name nor that a void method failed. Having no order, it runs after the processor that makes those
 * proxies. Public only for the auto-configuration.
 */
@ImportRuntimeHints(SpringAsync.Hints.class)
public final class AsyncMethodsPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {
    private record Replaced(Advisor original, Class<?> beanClass) {}

    private final ConfigurableListableBeanFactory beans;

    /** Shared by all beans of a class, so that prototypes do not work out their methods again. */
    private final Map<Replaced, Advisor> replacements = new ConcurrentHashMap<>();

    private volatile @Nullable SpringAsync lastSeen;

    /**
     * For the auto-configuration.
     *
     * @param beans the context's beans
     */
    public AsyncMethodsPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        adopt(bean);
        return bean;
    }

    /** Another processor may have put a proxy of its own around the asynchronous one. */
    private void adopt(@Nullable Object bean) {
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor instanceof AsyncAnnotationAdvisor async
                        && async.getAdvice() instanceof AsyncExecutionInterceptor interceptor
                        && !proxy.isFrozen()) {
                    SpringAsync spring = new SpringAsync(interceptor, async.getPointcut(), beans);
                    lastSeen = spring;
                    Replaced replaced = new Replaced(advisor, classOf(proxy));
                    proxy.replaceAdvisor(advisor, replacements.computeIfAbsent(replaced, key -> advisor(spring, key)));
                }
            }
        }
    }

    private Advisor advisor(SpringAsync spring, Replaced replaced) {
        return new DefaultPointcutAdvisor(spring.pointcut, new PoolInterceptor(spring, replaced.beanClass(), beans));
    }

    /** Checks the application's classes, including those of lazy and scoped beans, none of which it creates. */
    @Override
    public void afterSingletonsInstantiated() {
        boolean woven = beans.containsBean(TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME);
        if (!woven && beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, false, false).length == 0) {
            return;
        }
        Set<Class<?>> classes = new HashSet<>();
        for (String name : beans.getBeanDefinitionNames()) {
            adopt(beans.getSingleton(name)); // One that a post-processor needed was made before this could see it.
            Class<?> type = beans.getBeanDefinition(name).isAbstract() ? null : beans.getType(name, false);
            if (type != null && !Proxy.isProxyClass(type) && !isFramework(ClassUtils.getUserClass(type))) {
                classes.add(ClassUtils.getUserClass(type));
            }
        }
        replacements.keySet().forEach(replaced -> classes.add(replaced.beanClass()));
        classes.forEach(new AsyncMethodsCheck(beans, lastSeen, woven)::check);
    }

    /** These make up most of a context, and reading all their methods would slow every start. */
    private static boolean isFramework(Class<?> type) {
        return type.getName().startsWith("org.springframework.")
                || type.getName().startsWith("io.micrometer.");
    }

    private static Class<?> classOf(Object proxy) {
        return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(proxy));
    }
}
