package dev.pool.spring.async;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.properties.PoolProperties;
import dev.pool.spring.tuning.Baseline;
import dev.pool.spring.tuning.PoolOwner;
import dev.pool.spring.tuning.SettingsStacks;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.interceptor.SimpleAsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AnnotationAsyncExecutionInterceptor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Finds a method's executor and exception handler as {@code @EnableAsync} does. Spring offers both only to a subclass of
 * its interceptor, so this is one, though it intercepts nothing.
 */
final class ExecutorLookup extends AnnotationAsyncExecutionInterceptor {
    private static final String TEST_CONFIGURATION = "org.springframework.boot.test.context.TestConfiguration";

    private final ConfigurableListableBeanFactory beans;
    private final Supplier<Executor> defaultExecutor;

    /** Shares its defaults with Spring's interceptor, since a configurer may make a new executor each time it is asked. */
    ExecutorLookup(AsyncExecutionInterceptor springs, ConfigurableListableBeanFactory beans) {
        super(null);
        this.beans = beans;
        this.defaultExecutor = SingletonSupplier.of(() -> {
            // A pool that a configurer makes is no bean, and still belongs to the application.
            Executor configured = fromConfigurer(configurer ->
                    PoolOwner.making(beans, "asyncExecutor", Baseline.SPRING, configurer::getAsyncExecutor));
            return configured != null ? configured : getDefaultExecutor(beans);
        });
        Supplier<AsyncUncaughtExceptionHandler> handler = SingletonSupplier.of(() -> Objects.requireNonNullElseGet(
                fromConfigurer(AsyncConfigurer::getAsyncUncaughtExceptionHandler),
                SimpleAsyncUncaughtExceptionHandler::new));
        setBeanFactory(beans);
        configure(defaultExecutor, handler);
        springs.configure(defaultExecutor, handler);
    }

    private <T> @Nullable T fromConfigurer(Function<AsyncConfigurer, @Nullable T> getter) {
        List<AsyncConfigurer> configurers =
                beans.getBeanProvider(AsyncConfigurer.class).stream().toList();
        if (configurers.size() > 1) {
            throw new IllegalStateException("Only one AsyncConfigurer may exist");
        }
        return configurers.isEmpty() ? null : getter.apply(configurers.get(0));
    }

    /** The name in the method's {@code @Async}, or empty. */
    private String qualifierOf(Method method) {
        String qualifier = getExecutorQualifier(method);
        return qualifier == null || qualifier.isEmpty()
                ? ""
                : Objects.requireNonNullElse(new EmbeddedValueResolver(beans).resolveStringValue(qualifier), "");
    }

    /** The application's own object, where Spring would put an adapter around a plain {@code Executor}. */
    Executor executorOf(Method method) {
        String qualifier = qualifierOf(method);
        return qualifier.isEmpty()
                ? defaultExecutor.get()
                : Objects.requireNonNull(findQualifiedExecutor(beans, qualifier));
    }

    /** Whether the method would run on a pool, but for a bean that has taken the pool's place, as a test's may. */
    boolean replacesPool(Method method) {
        String qualifier = qualifierOf(method);
        String pool = qualifier.isEmpty() ? PoolProperties.DEFAULT_POOL : qualifier;
        return beans.getBean(SettingsStacks.BEAN, SettingsStacks.class)
                        .configuration()
                        .declares(pool)
                || (qualifier.isEmpty() && isFromTest(defaultExecutor.get()));
    }

    private boolean isFromTest(Executor executor) {
        return Arrays.stream(beans.getBeanNamesForType(Executor.class, false, false))
                .filter(name -> beans.getSingleton(name) == executor && beans.containsBeanDefinition(name))
                .map(name -> beans.getBeanDefinition(name).getFactoryBeanName())
                .map(configuration -> configuration == null ? null : beans.getType(configuration, false))
                .anyMatch(type -> type != null
                        && MergedAnnotations.from(ClassUtils.getUserClass(type)).isPresent(TEST_CONFIGURATION));
    }

    /**
     * Spring gives plain {@code @Async} to the only {@code TaskExecutor} bean, default candidate or not. A named pool
     * must not draw work away from where it ran before.
     */
    @Override
    protected Executor getDefaultExecutor(@Nullable BeanFactory factory) {
        String[] candidates = beans.getBeanNamesForType(TaskExecutor.class);
        if (candidates.length != 1 || !isNamedPool(candidates[0])) {
            return Objects.requireNonNull(super.getDefaultExecutor(factory));
        }
        String usual = DEFAULT_TASK_EXECUTOR_BEAN_NAME;
        return beans.containsBean(usual) && beans.isTypeMatch(usual, Executor.class)
                ? beans.getBean(usual, Executor.class)
                : new SimpleAsyncTaskExecutor();
    }

    private boolean isNamedPool(String bean) {
        return beans.containsBeanDefinition(bean)
                && beans.getBeanDefinition(bean) instanceof AbstractBeanDefinition definition
                && !definition.isDefaultCandidate()
                && definition.getResolvableType().resolve() == PoolTaskExecutor.class;
    }

    /** Gives the failure of a method without a future to the application's handler. */
    void report(Throwable failure, Method method, @Nullable Object[] arguments) {
        try {
            handleError(failure, method, arguments);
        } catch (Exception onlyForFutures) {
            throw new IllegalStateException(onlyForFutures);
        }
    }
}
