package dev.pool.spring.autoconfigure;

import static dev.pool.core.settings.SettingText.quote;
import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;

import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.PoolConfigurationException;
import dev.pool.spring.properties.PoolProperties;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.MethodMetadata;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * Defines a bean for each pool. It runs after all configuration classes, Boot's included, and so need not guess whether
 * Boot would make a pool: where Boot has defined one, the default pool takes its place.
 */
final class PoolRegistrar implements BeanDefinitionRegistryPostProcessor {
    private static final Log log = LogFactory.getLog(PoolAutoConfiguration.class);

    /** The name under which Spring looks for an executor when several beans have the type. */
    private static final String ALIAS = "taskExecutor";

    private final Environment environment;

    PoolRegistrar(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        PoolProperties properties = PoolProperties.bind(environment);
        if (AotDetector.useGeneratedArtifacts()) {
            requireGenerated(properties, (ListableBeanFactory) registry);
            return;
        }
        properties.pools().stream().filter(pool -> !pool.isDefault()).forEach(pool -> registerNamed(pool, registry));
        String key = properties.defaultPoolKey().orElse(null);
        String obstacle = obstacleToDefault(key, registry);
        if (obstacle == null) {
            registerDefault(registry);
        } else {
            log.info("There is no default pool, because " + obstacle + ". Plain @Async runs where it did before.");
        }
    }

    /**
     * Has the pools destroyed last, so that they serve the destroy methods of other beans. Spring destroys in the reverse
     * order of registration, and a pool that is made later takes over the place that is held here under its name.
     */
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(PoolTaskExecutor.class, true, false)) {
            if (!beans.containsSingleton(name)) {
                ((DefaultSingletonBeanRegistry) beans).registerDisposableBean(name, () -> {});
            }
        }
    }

    private static void registerNamed(ConfiguredPool pool, BeanDefinitionRegistry registry) {
        if (isTaken(pool.name(), registry)) {
            throw new PoolConfigurationException(
                    "The keys " + pool.keyPrefix() + "* declare the pool " + quote(pool.name())
                            + ", and the application already has a bean of that name" + source(pool.name(), registry)
                            + ".",
                    "Rename the pool, or remove the bean so that the pool takes its place.");
        }
        RootBeanDefinition definition = definition(pool.name());
        definition.setDefaultCandidate(false); // What was injected by type before must still be.
        registry.registerBeanDefinition(pool.name(), definition);
    }

    /** Says why the default pool stays away, or null if it does not. {@code key} is one of its keys that is set. */
    private @Nullable String obstacleToDefault(@Nullable String key, BeanDefinitionRegistry registry) {
        MethodMetadata boots = bootsExecutor(registry);
        if (boots != null && "force".equalsIgnoreCase(environment.getProperty("spring.task.execution.mode"))) {
            return claimed(key, "spring.task.execution.mode=force asks for Boot's own executor", "Remove the mode");
        }
        if (boots == null && isTaken(DEFAULT_POOL, registry)) {
            String owner = "the application has its own bean " + quote(DEFAULT_POOL) + source(DEFAULT_POOL, registry);
            return claimed(key, owner, "Remove or rename the bean");
        }
        if (key != null
                || (boots != null && boots.getReturnTypeName().equals(ThreadPoolTaskExecutor.class.getName()))) {
            return null;
        }
        String reason = boots != null
                ? "Boot's virtual threads are on"
                : "the application has its own executor or excludes Boot's";
        return reason + " and no key such as pool.core-size asks for one";
    }

    private static String claimed(@Nullable String key, String claim, String remedy) {
        if (key != null) {
            throw new PoolConfigurationException(
                    "The key " + key + " asks for the default pool, but " + claim + ".",
                    remedy + ", or move the keys to a named pool under pool.executors.<name>.");
        }
        return claim;
    }

    /** The method by which Boot defines its executor, or null if Boot has backed off. */
    private static @Nullable MethodMetadata bootsExecutor(BeanDefinitionRegistry registry) {
        if (registry.containsBeanDefinition(DEFAULT_POOL)
                && registry.getBeanDefinition(DEFAULT_POOL) instanceof AnnotatedBeanDefinition definition) {
            MethodMetadata method = definition.getFactoryMethodMetadata();
            String bootsPackage = TaskExecutionAutoConfiguration.class.getPackageName();
            return method != null && method.getDeclaringClassName().startsWith(bootsPackage) ? method : null;
        }
        return null;
    }

    private static void registerDefault(BeanDefinitionRegistry registry) {
        if (registry.containsBeanDefinition(DEFAULT_POOL)) {
            registry.removeBeanDefinition(DEFAULT_POOL);
        }
        registry.registerBeanDefinition(DEFAULT_POOL, definition(DEFAULT_POOL));
        ListableBeanFactory beans = (ListableBeanFactory) registry;
        if (!beans.containsBean(ALIAS)) {
            registry.registerAlias(DEFAULT_POOL, ALIAS);
        }
        if (beans.getBeanNamesForType(AsyncConfigurer.class, true, false).length == 0) {
            registry.registerBeanDefinition(
                    DefaultPoolConfigurer.class.getName(), new RootBeanDefinition(DefaultPoolConfigurer.class));
        }
    }

    /** A factory method, because ahead-of-time processing cannot generate code for an instance supplier. */
    private static RootBeanDefinition definition(String name) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(PoolTaskExecutor.class);
        definition.setFactoryBeanName(PoolAutoConfiguration.FACTORY);
        definition.setUniqueFactoryMethodName("create");
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
        definition.setLazyInit(false);
        return definition;
    }

    private static boolean isTaken(String name, BeanDefinitionRegistry registry) {
        return registry.containsBeanDefinition(name)
                || registry.isAlias(name)
                || ((SingletonBeanRegistry) registry).containsSingleton(name);
    }

    private static String source(String name, BeanDefinitionRegistry registry) {
        String source = registry.containsBeanDefinition(name)
                ? registry.getBeanDefinition(name).getResourceDescription()
                : null;
        return source == null ? "" : ", from " + source;
    }

    /** Generated code fixes which beans there are, though each pool still reads its values at startup. */
    private static void requireGenerated(PoolProperties properties, ListableBeanFactory beans) {
        for (ConfiguredPool pool : properties.declared()) {
            if (!beans.containsBean(pool.name()) || !beans.isTypeMatch(pool.name(), PoolTaskExecutor.class)) {
                throw new PoolConfigurationException(
                        "The keys " + pool.keyPrefix() + "* declare the pool " + quote(pool.name())
                                + ", which did not exist when the application was processed ahead of time.",
                        "Give the pool a key in the configuration that the build sees, and build again.");
            }
        }
    }
}
