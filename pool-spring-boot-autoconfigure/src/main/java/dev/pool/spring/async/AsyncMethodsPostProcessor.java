package dev.pool.spring.async;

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
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor instanceof AsyncAnnotationAdvisor async
                        && async.getAdvice() instanceof AsyncExecutionInterceptor interceptor) {
                    SpringAsync spring = new SpringAsync(interceptor, async.getPointcut(), beans);
                    lastSeen = spring;
                    Replaced replaced = new Replaced(advisor, classOf(bean));
                    proxy.replaceAdvisor(advisor, replacements.computeIfAbsent(replaced, key -> advisor(spring, key)));
                }
            }
        }
        return bean;
    }

    private Advisor advisor(SpringAsync spring, Replaced replaced) {
        return new DefaultPointcutAdvisor(spring.pointcut, new PoolInterceptor(spring, replaced.beanClass(), beans));
    }

    /** Checks the application's classes, including those of lazy and scoped beans, none of which it creates. */
    @Override
    public void afterSingletonsInstantiated() {
        if (beans.getBeanNamesForType(AsyncAnnotationBeanPostProcessor.class, false, false).length == 0) {
            return;
        }
        AsyncMethodsCheck check = new AsyncMethodsCheck(beans, lastSeen);
        Set<Class<?>> seen = new HashSet<>();
        replacements.keySet().forEach(replaced -> seen.add(replaced.beanClass()));
        for (String name : beans.getBeanDefinitionNames()) {
            Class<?> type = beans.getBeanDefinition(name).isAbstract() ? null : beans.getType(name, false);
            if (type != null && !isFramework(ClassUtils.getUserClass(type))) {
                seen.add(ClassUtils.getUserClass(type));
            }
        }
        seen.forEach(check::check);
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
