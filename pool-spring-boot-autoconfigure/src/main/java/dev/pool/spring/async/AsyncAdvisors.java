package dev.pool.spring.async;

import static org.springframework.scheduling.config.TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.AdvisedSupport;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.ProxyAsyncConfiguration;

/** What makes methods asynchronous in one context. */
final class AsyncAdvisors {
    /** How the name of {@code @EnableAsync}'s processor ends. It begins differently in Spring 6 and 7. */
    private static final String ENABLED_PROCESSOR = ".internalAsyncAnnotationProcessor";

    private final ConfigurableListableBeanFactory beans;
    private final Map<Advisor, SpringAsync> known = new ConcurrentHashMap<>();

    AsyncAdvisors(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Null unless the advisor, found on a proxy of {@code target}, is Spring's for {@code @Async}. */
    @Nullable
    SpringAsync of(Advisor advisor, Class<?> target) {
        if (!(advisor instanceof AsyncAnnotationAdvisor async
                && async.getAdvice() instanceof AsyncExecutionInterceptor interceptor)) {
            return null;
        }
        SpringAsync spring = known.get(advisor);
        if (spring != null) {
            return spring;
        }
        boolean enabled = isFromEnableAsync(advisor, target);
        return known.computeIfAbsent(
                advisor,
                first -> new SpringAsync(
                        interceptor, async.getPointcut(), enabled ? new ExecutorLookup(interceptor, beans) : null));
    }

    private boolean isFromEnableAsync(Advisor advisor, Class<?> target) {
        return beans.getBeanNamesForType(ProxyAsyncConfiguration.class, false, false).length > 0
                && processors().entrySet().stream()
                        .filter(processor -> processor.getKey().endsWith(ENABLED_PROCESSOR))
                        .anyMatch(processor ->
                                advisorsFor(target, processor.getValue()).contains(advisor));
    }

    /** What would serve a method, or null if Spring would not make it asynchronous. */
    @Nullable
    SpringAsync serving(Class<?> beanClass, Method method) {
        for (AsyncAnnotationBeanPostProcessor processor : processors().values()) {
            for (Advisor advisor : advisorsFor(beanClass, processor)) {
                SpringAsync spring = of(advisor, beanClass);
                if (spring != null && spring.pointcut().getMethodMatcher().matches(method, beanClass)) {
                    return spring;
                }
            }
        }
        return null;
    }

    /** No bean or proxy need exist: a processor adds its advisor to any proxy configuration for an eligible class. */
    private static List<Advisor> advisorsFor(Class<?> beanClass, AsyncAnnotationBeanPostProcessor processor) {
        AdvisedSupport probe = new AdvisedSupport();
        probe.setTargetClass(beanClass);
        processor.postProcessAfterInitialization(probe, beanClass.getName());
        return List.of(probe.getAdvisors());
    }

    /** Whether anything makes asynchronous proxies, as {@code @EnableAsync} does in its default mode. */
    boolean makesProxies() {
        return !processors().isEmpty();
    }

    private Map<String, AsyncAnnotationBeanPostProcessor> processors() {
        return beans.getBeansOfType(AsyncAnnotationBeanPostProcessor.class, false, false);
    }

    /** Whether AspectJ has woven {@code @Async} into the classes, which leaves no interceptor to stand in for. */
    boolean isWoven() {
        return beans.containsBean(ASYNC_EXECUTION_ASPECT_BEAN_NAME);
    }
}
