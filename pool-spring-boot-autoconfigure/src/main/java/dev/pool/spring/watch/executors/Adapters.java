package dev.pool.spring.watch.executors;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.watch.executors.WatchedExecutor.Naming;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Chooses the adapter for a bean or a web server. */
final class Adapters {
    private Adapters() {}

    /** Whether a bean is of a kind that {@link #ofBean} may have an adapter for. */
    static boolean isExecutor(Object bean) {
        boolean ours = bean.getClass().getPackageName().equals(Pools.class.getPackageName());
        return !ours
                && (bean instanceof ThreadPoolExecutor
                        || bean instanceof ForkJoinPool
                        || bean instanceof ThreadPoolTaskExecutor
                        || bean instanceof ThreadPoolTaskScheduler
                        || bean instanceof SimpleAsyncTaskScheduler
                        || bean instanceof ConcurrentTaskExecutor);
    }

    /** @throws IllegalStateException if it is one of Spring's and has not been initialized */
    static @Nullable WatchedExecutor ofBean(String name, Object bean, ConfigurableListableBeanFactory beans) {
        if (bean instanceof ThreadPoolTaskExecutor owner) {
            Naming naming = isBoots(name, beans)
                    ? new Naming(name, "ThreadPoolTaskExecutor", "spring.task.execution.pool.", "core-size", "max-size")
                    : new Naming(name, "ThreadPoolTaskExecutor", "", "corePoolSize", "maxPoolSize");
            ThreadPoolExecutor pool = owner.getThreadPoolExecutor();
            // A subclass of one of our beans is a pool, and no watched executor.
            return pool instanceof PoolExecutor ? null : new JdkPoolAdapter(naming, pool, owner);
        }
        if (bean instanceof ThreadPoolTaskScheduler owner) {
            String key = isBoots(name, beans) ? "spring.task.scheduling.pool.size" : "poolSize";
            Naming naming = new Naming(name, "ThreadPoolTaskScheduler", "", key, key);
            return new SchedulerAdapter(naming, owner.getScheduledThreadPoolExecutor(), owner);
        }
        if (bean instanceof SimpleAsyncTaskScheduler) {
            return ofFixedDelayJobs(name, bean);
        }
        return ofJdk(name, bean instanceof ConcurrentTaskExecutor wrapper ? wrapper.getConcurrentExecutor() : bean);
    }

    private static boolean isBoots(String name, ConfigurableListableBeanFactory beans) {
        String factory = beans.containsBeanDefinition(name)
                ? beans.getBeanDefinition(name).getFactoryBeanName()
                : null;
        return factory != null && factory.startsWith("org.springframework.boot.");
    }

    /** Boot's scheduler on virtual threads gives each run a thread, but all fixed-delay jobs share a private one. */
    private static @Nullable WatchedExecutor ofFixedDelayJobs(String name, Object bean) {
        Field field = ReflectionUtils.findField(SimpleAsyncTaskScheduler.class, "fixedDelayExecutor");
        if (field != null
                && field.trySetAccessible()
                && ReflectionUtils.getField(field, bean) instanceof ScheduledThreadPoolExecutor scheduler) {
            String key = "the pool size, which takes a ThreadPoolTaskScheduler bean,";
            return new SchedulerAdapter(new Naming(name, "SimpleAsyncTaskScheduler", "", key, key), scheduler, null);
        }
        return null;
    }

    private static @Nullable WatchedExecutor ofJdk(String name, Object executor) {
        if (executor instanceof ScheduledThreadPoolExecutor scheduler) {
            Naming naming = new Naming(name, "ScheduledThreadPoolExecutor", "", "corePoolSize", "corePoolSize");
            return new SchedulerAdapter(naming, scheduler, null);
        }
        if (executor instanceof ThreadPoolExecutor pool) {
            WatchedExecutor built = pool instanceof PoolExecutor ours ? ofBuilt(ours) : null;
            Naming naming = new Naming(name, "ThreadPoolExecutor", "", "corePoolSize", "maximumPoolSize");
            return built != null ? built : new JdkPoolAdapter(naming, pool, null);
        }
        return executor instanceof ForkJoinPool pool ? new ForkJoinAdapter(name, pool) : null;
    }

    private static @Nullable WatchedExecutor ofBuilt(PoolExecutor pool) {
        try {
            return new BuiltPoolAdapter(pool, pool.view());
        } catch (IllegalStateException fromAConstructor) {
            return null;
        }
    }

    /** By reflection, since the two Boots keep these classes in different packages. */
    static @Nullable WatchedExecutor ofServer(ApplicationContext context) {
        Object server = call(context, "getWebServer");
        Object tomcat = call(server, "getTomcat");
        if (tomcat != null) {
            return TomcatAdapter.of(tomcat);
        }
        Object jetty = call(server, "getServer");
        return jetty != null && ClassUtils.isPresent("org.eclipse.jetty.server.Server", Adapters.class.getClassLoader())
                ? JettyAdapter.of(call(jetty, "getThreadPool"))
                : null;
    }

    private static @Nullable Object call(@Nullable Object target, String getter) {
        Method method = target == null ? null : ReflectionUtils.findMethod(target.getClass(), getter);
        return method != null && method.trySetAccessible() ? ReflectionUtils.invokeMethod(method, target) : null;
    }
}
