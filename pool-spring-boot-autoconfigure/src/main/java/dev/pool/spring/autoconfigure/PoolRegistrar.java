package dev.pool.spring.autoconfigure;

import static dev.pool.core.settings.SettingText.quote;
import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;
import static dev.pool.spring.properties.PoolProperties.SCHEDULER;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.PoolTaskScheduler;
import dev.pool.spring.Pools;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.tuning.PoolOwner;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.type.MethodMetadata;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Defines a bean for each configured pool. It runs after all configuration classes, and so need not guess whether Boot
 * would make an executor: the default pool takes the place of Boot's, and exists nowhere else. It also runs after
 * placeholder configurers, whose files may hold keys, and before a test's mocks replace definitions.
 */
final class PoolRegistrar implements BeanFactoryPostProcessor, Ordered {
    /** The name under which Spring looks for an executor when several beans have the type. */
    private static final String ALIAS = "taskExecutor";

    private final ConfigurableApplicationContext context;
    private final Environment environment;

    PoolRegistrar(ConfigurableApplicationContext context) {
        this.context = context;
        this.environment = context.getEnvironment();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory factory) {
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) factory;
        PoolConfiguration configuration = PoolConfiguration.bind(environment, beans);
        if (!configuration.properties().enabled()) {
            return; // Said by a placeholder configurer's file, which no condition sees.
        }
        if (AotDetector.useGeneratedArtifacts()) {
            configuration.named().forEach(pool -> requireGenerated(pool, beans));
        } else {
            registerDefault(configuration, beans);
            registerScheduler(configuration.scheduler(), beans);
            configuration.named().forEach(pool -> registerNamed(pool, beans));
        }
        // Added by hand, so that it also sees the executors that other post-processors depend on.
        PoolOwner.Tracker tracker = new PoolOwner.Tracker(beans);
        beans.addBeanPostProcessor(tracker);
        beans.registerDisposableBean(PoolOwner.Tracker.class.getName(), tracker);
        destroyPoolsLast(beans);
        // Starts the context's list of pools: one that is no bean must find it, and it must outlive the other beans.
        Pools unused = new Pools(context);
    }

    /**
     * Pools then serve the destroy methods of other beans. Spring destroys in the reverse order of registration, and a
     * pool that is made later takes over the place that is held here under its name.
     */
    private static void destroyPoolsLast(DefaultListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(PoolTaskExecutor.class, true, false)) {
            if (!beans.containsSingleton(name)) {
                beans.registerDisposableBean(name, () -> {});
            }
        }
    }

    /** An executor of the application's own, or of a test's, wins. If it is a pool, it takes the keys. */
    private static void registerNamed(ConfiguredPool pool, DefaultListableBeanFactory beans) {
        String name = pool.name();
        if (!beans.containsLocalBean(name)) {
            pool.read();
            RootBeanDefinition definition = definition("named");
            definition.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
            definition.setDefaultCandidate(false); // What was injected by type before must still be.
            beans.registerBeanDefinition(name, definition);
            return;
        }
        Class<?> type = beans.getType(name, false);
        if (type != null && type != Object.class && !Executor.class.isAssignableFrom(type)) {
            String source = beans.containsBeanDefinition(name)
                    ? beans.getBeanDefinition(name).getResourceDescription()
                    : null;
            throw new PoolConfigurationException(
                    "The keys " + pool.keyPrefix() + "* declare the pool " + quote(name)
                            + ", and the application already has a bean of that name"
                            + (source == null ? "" : ", from " + source) + ", which is no executor.",
                    "Rename the pool or the bean.");
        }
    }

    private void registerDefault(PoolConfiguration configuration, DefaultListableBeanFactory beans) {
        MethodMetadata boots = definedByBoot(DEFAULT_POOL, beans);
        if (boots == null) {
            return;
        }
        boolean virtual = !boots.getReturnTypeName().equals(ThreadPoolTaskExecutor.class.getName());
        boolean forced = "force".equalsIgnoreCase(environment.getProperty("spring.task.execution.mode"));
        boolean asked = configuration.declares(DEFAULT_POOL)
                || configuration.properties().inline();
        if ((virtual || forced) && !asked) {
            return;
        }
        configuration.pool(DEFAULT_POOL).read();
        String method = virtual
                ? "inPlaceOfBootsVirtualThreads"
                : isBoots(ThreadPoolTaskExecutorBuilder.class, beans)
                        ? "inPlaceOfBootsPool"
                        : "fromApplicationsBuilder";
        // Under a configurer that names no executor, Spring would take the alias where it now starts a thread for each
        // task.
        boolean aliasDrawsWork = !isBoots(AsyncConfigurer.class, beans)
                && beans.getBeanNamesForType(TaskExecutor.class, true, false).length > 1;
        beans.removeBeanDefinition(DEFAULT_POOL);
        beans.registerBeanDefinition(DEFAULT_POOL, definition(method));
        if (!beans.containsBean(ALIAS) && !configuration.declares(ALIAS) && !aliasDrawsWork) {
            beans.registerAlias(DEFAULT_POOL, ALIAS);
        }
    }

    /** It takes the place of Boot's, or is the only one. Any scheduler of the application's own wins. */
    private static void registerScheduler(ConfiguredPool keys, DefaultListableBeanFactory beans) {
        MethodMetadata boots = definedByBoot(SCHEDULER, beans);
        if (keys.entries().isEmpty() || (boots == null && hasScheduler(beans))) {
            return;
        }
        keys.read();
        String method = boots != null && !boots.getReturnTypeName().equals(ThreadPoolTaskScheduler.class.getName())
                ? "inPlaceOfBootsVirtualThreads"
                : isBoots(ThreadPoolTaskSchedulerBuilder.class, beans)
                        ? "inPlaceOfBootsPool"
                        : "fromApplicationsBuilder";
        RootBeanDefinition definition = definition(method);
        definition.setTargetType(PoolTaskScheduler.class);
        definition.setFactoryBeanName(PoolAutoConfiguration.SCHEDULER_FACTORY);
        if (boots != null) {
            beans.removeBeanDefinition(SCHEDULER);
        } else {
            definition.setFallback(true); // Whoever injected the one executor that there was must still get it.
        }
        beans.registerBeanDefinition(SCHEDULER, definition);
    }

    private static boolean hasScheduler(DefaultListableBeanFactory beans) {
        return beans.containsBean(SCHEDULER)
                || Stream.of(TaskScheduler.class, ScheduledExecutorService.class)
                        .anyMatch(type ->
                                BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length
                                        > 0);
    }

    /** Whether all beans of a type are Boot's own. */
    static boolean isBoots(Class<?> type, ConfigurableListableBeanFactory beans) {
        return Arrays.stream(beans.getBeanNamesForType(type, true, false))
                .allMatch(name -> definedByBoot(name, beans) != null);
    }

    /** The method by which Boot's task auto-configuration defines a bean, or null if it does not. */
    static @Nullable MethodMetadata definedByBoot(String name, ConfigurableListableBeanFactory beans) {
        if (beans.containsBeanDefinition(name)
                && beans.getBeanDefinition(name) instanceof AnnotatedBeanDefinition definition) {
            MethodMetadata method = definition.getFactoryMethodMetadata();
            String bootsPackage = TaskExecutionAutoConfiguration.class.getPackageName();
            return method != null && method.getDeclaringClassName().startsWith(bootsPackage) ? method : null;
        }
        return null;
    }

    /** A factory method, because ahead-of-time processing cannot generate code for an instance supplier. */
    private static RootBeanDefinition definition(String method) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(PoolTaskExecutor.class);
        definition.setFactoryBeanName(PoolAutoConfiguration.FACTORY);
        definition.setUniqueFactoryMethodName(method);
        definition.setLazyInit(false);
        return definition;
    }

    /** Generated code fixes which beans there are, though each pool still reads its values at startup. */
    private static void requireGenerated(ConfiguredPool pool, DefaultListableBeanFactory beans) {
        if (!beans.containsBean(pool.name())) {
            throw new PoolConfigurationException(
                    "The keys " + pool.keyPrefix() + "* declare the pool " + quote(pool.name())
                            + ", which did not exist when the application was processed ahead of time.",
                    "Give the pool a key in the configuration that the build sees, and build again.");
        }
    }
}
