package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** One bean's part in the {@link Drain}: its executors, its limits, and the lifecycle calls that it passes on. */
final class PoolLifecycle {
    /** What the bean said of itself at its latest initialization. */
    private record Identity(Object bean, String name, String keyPrefix) {}

    /** The current one last, after those that it has replaced and that still have tasks. */
    private final List<PoolExecutor> executors = new CopyOnWriteArrayList<>();

    /** Written under this object's lock. */
    private volatile ShutdownLimits limits = ShutdownLimits.NONE;

    private volatile @Nullable Identity identity;

    /** Null unless Spring knows the pool as a bean. */
    private volatile @Nullable ConfigurableApplicationContext context;

    /** The context's, or one of its own for a pool that is no singleton bean. */
    private volatile Drain drain = new Drain(null);

    private volatile boolean running;

    void setContext(ApplicationContext given) {
        if (given instanceof ConfigurableApplicationContext owner) {
            Drain.of(owner);
            context = owner;
        }
    }

    synchronized void changeLimits(UnaryOperator<ShutdownLimits> change) {
        limits = change.apply(limits);
    }

    /** The bean is given here, and not to a constructor, since a spy is a copy of the object that was constructed. */
    void initialized(
            Object bean,
            @Nullable BeanFactory owner,
            PoolExecutor executor,
            String keyPrefix,
            @Nullable Duration shutdownTimeout) {
        String name = executor.settings().name();
        identity = new Identity(bean, name, keyPrefix);
        changeLimits(limits -> limits.withTimeout(shutdownTimeout));
        executors.removeIf(PoolExecutor::isTerminated);
        if (!executors.contains(executor)) {
            executors.add(executor);
        }
        ConfigurableApplicationContext known = context;
        Drain shared = Drain.forPool(known != null ? known.getBeanFactory() : owner, name);
        drain = shared != null ? shared : new Drain(known);
        drain.add(this);
    }

    Object bean() {
        return Objects.requireNonNull(identity).bean();
    }

    String name() {
        return Objects.requireNonNull(identity).name();
    }

    String keyPrefix() {
        return Objects.requireNonNull(identity).keyPrefix();
    }

    List<PoolExecutor> executors() {
        return executors;
    }

    ShutdownLimits limits() {
        return limits;
    }

    boolean isRunning() {
        return running;
    }

    void start() {
        running = true;
        drain.resume();
    }

    void stop() {
        running = false;
        drain.awaitAll();
    }

    void destroy() {
        running = false;
        drain.destroy(this);
    }

    /** Spring destroys no executor that is hidden in another bean, and so would never have interrupted its tasks. */
    void destroyIfHidden() {
        if (context == null) {
            changeLimits(limits -> limits.withAwaitTermination(true));
            destroy();
        }
    }

    void shutdown() {
        running = false;
        drain.shutdown(this);
    }
}
