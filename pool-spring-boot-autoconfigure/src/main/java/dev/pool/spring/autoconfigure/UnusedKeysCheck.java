package dev.pool.spring.autoconfigure;

import static dev.pool.core.settings.SettingText.quote;
import static dev.pool.spring.properties.PoolProperties.DEFAULT_POOL;

import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.ConfiguredPool;
import dev.pool.spring.properties.Entry;
import dev.pool.spring.properties.PoolConfiguration;
import dev.pool.spring.properties.PoolProperties;
import dev.pool.spring.tuning.Baseline;
import dev.pool.spring.tuning.Layer;
import dev.pool.spring.tuning.SettingsStack;
import dev.pool.spring.tuning.SettingsStacks;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.util.ClassUtils;

/** Warns, once for each pool, of keys that have no effect because the application's own executor does the work. */
final class UnusedKeysCheck implements SmartInitializingSingleton {
    private static final Log log = LogFactory.getLog(PoolAutoConfiguration.class);

    private static final String OWN_EXECUTOR_FIX = "To make a ThreadPoolTaskExecutor bean a pool, construct a"
            + " PoolTaskExecutor instead, and put its keys under pool.executors.<bean name>.";

    private final ConfigurableListableBeanFactory beans;
    private final SettingsStacks stacks;
    private final boolean slice;

    UnusedKeysCheck(ConfigurableListableBeanFactory beans, SettingsStacks stacks, Environment environment) {
        this.slice = PoolProperties.isSlice(environment);
        this.beans = beans;
        this.stacks = stacks;
    }

    @Override
    public void afterSingletonsInstantiated() {
        PoolConfiguration configuration = stacks.configuration();
        if (slice || !configuration.properties().enabled()) {
            return;
        }
        checkDefault(configuration);
        if (stacks.find(PoolProperties.SCHEDULER).isEmpty()) {
            warn(
                    configuration.scheduler(),
                    AotDetector.useGeneratedArtifacts()
                            ? "the scheduler was not a pool when the application was processed ahead of time"
                            : "the application has a scheduler of its own",
                    " To make that a pool, construct a PoolTaskScheduler in a bean named taskScheduler.");
        }
        for (ConfiguredPool pool : configuration.named()) {
            // A lazy bean may yet turn out to be a pool.
            if (stacks.find(pool.name()).isEmpty()
                    && (beans.containsSingleton(pool.name()) || !beans.containsBeanDefinition(pool.name()))) {
                warn(pool, "the application's own bean " + quote(pool.name()) + " takes the place of the pool", "");
            }
        }
    }

    private void checkDefault(PoolConfiguration configuration) {
        ConfiguredPool pool = configuration.pool(DEFAULT_POOL);
        boolean exists = stacks.find(DEFAULT_POOL).isPresent();
        if (exists) {
            configuration
                    .foreignValue()
                    .ifPresent(why -> log.warn("The keys directly under pool are taken for the application's own, and"
                            + " the default pool ignores them all. " + why));
        }
        boolean asked = !pool.entries().isEmpty() && !configuration.properties().ignoreUnknownKeys();
        if (!exists && asked) {
            warn(pool, "there is no default pool: " + whyNoDefaultPool(), " " + OWN_EXECUTOR_FIX);
        } else if (!exists) {
            log.info("There is no default pool, because " + whyNoDefaultPool()
                    + ". Plain @Async runs where it did before.");
        } else if (isVirtualByBoot() && !isBypassed()) {
            Map<Setting, Entry> idle = new TreeMap<>(pool.entries());
            idle.keySet().retainAll(Baseline.FOR_IDLE_THREADS);
            warn(
                    new ConfiguredPool(pool.name(), pool.keyPrefix(), idle),
                    "Boot's virtual threads are on, and none of those is ever idle",
                    " For platform threads, set pool.virtual-threads=false.");
        } else if (asked && isBypassed()) {
            warn(
                    pool,
                    "the application's AsyncConfigurer chooses the executor, and no bean injects the default pool",
                    "");
        }
    }

    private boolean isVirtualByBoot() {
        SettingsStack stack = stacks.get(DEFAULT_POOL);
        return stack.layerOf(Setting.VIRTUAL_THREADS) == Layer.BOOT
                && stack.planned(Setting.VIRTUAL_THREADS).equals(true);
    }

    private String whyNoDefaultPool() {
        if (AotDetector.useGeneratedArtifacts()) {
            return "there was none when the application was processed ahead of time";
        }
        if (beans.containsLocalBean(DEFAULT_POOL) && PoolRegistrar.definedByBoot(DEFAULT_POOL, beans) != null) {
            boolean virtual = beans.isTypeMatch(DEFAULT_POOL, SimpleAsyncTaskExecutor.class);
            return (virtual ? "Boot's virtual threads are on" : "spring.task.execution.mode is force")
                    + " and no key such as pool.max-size asks for one";
        }
        return "the application has its own executor or excludes Boot's";
    }

    /** Spring MVC and WebFlux look the pool up by name, which leaves no trace, so this speaks of other applications only. */
    private boolean isBypassed() {
        boolean web = beans.containsBean("requestMappingHandlerAdapter");
        return !web
                && beans.getDependentBeans(DEFAULT_POOL).length == 0
                && !PoolRegistrar.isBoots(AsyncConfigurer.class, beans)
                && Arrays.stream(beans.getBeanNamesForType(AsyncConfigurer.class, true, false))
                        .filter(beans::containsBeanDefinition)
                        .map(name -> beans.getMergedBeanDefinition(name)
                                .getResolvableType()
                                .toClass())
                        .anyMatch(UnusedKeysCheck::choosesExecutor);
    }

    private static boolean choosesExecutor(Class<?> configurer) {
        var method = ClassUtils.getMethodIfAvailable(configurer, "getAsyncExecutor");
        return method != null && method.getDeclaringClass() != AsyncConfigurer.class;
    }

    private static void warn(ConfiguredPool pool, String reason, String fix) {
        if (!pool.entries().isEmpty()) {
            String keys = pool.entries().values().stream().map(Entry::key).collect(Collectors.joining(", "));
            log.warn("Nothing uses " + keys + ", because " + reason + "." + fix);
        }
    }
}
