package dev.pool.spring.async;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.PoolTaskExecutor;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/** What can be told of an executor without giving it a task. Of a delegating wrapper, nothing can. */
final class Targets {
    private Targets() {}

    /** The pool that the executor is, or is a proxy of. It may be a subclass, a spy or a mock. */
    static @Nullable PoolTaskExecutor poolBehind(@Nullable Executor executor) {
        Object target = executor;
        for (Object inner = target; inner != null; inner = AopProxyUtils.getSingletonTarget(inner)) {
            target = inner;
        }
        return target instanceof PoolTaskExecutor pool ? pool : null;
    }

    /** Whether it is sure to be no pool, and to have none behind it. */
    static boolean hasOwnThreads(Executor executor) {
        if (executor instanceof PoolTaskExecutor || executor instanceof PoolExecutor) {
            return false;
        }
        boolean threaded = executor instanceof ExecutorConfigurationSupport
                || executor instanceof SimpleAsyncTaskExecutor
                || executor instanceof VirtualThreadTaskExecutor
                || executor instanceof ThreadPoolExecutor
                || executor instanceof ForkJoinPool;
        // Tracing libraries wrap an executor in a subclass of its class.
        String type = executor.getClass().getName();
        return threaded && (type.startsWith("java.") || type.startsWith("org.springframework.")) && !type.contains("$");
    }
}
