package dev.pool.spring;

import static dev.pool.core.settings.SettingText.quote;
import static java.util.stream.Collectors.joining;

import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The pools of one application context: the pools themselves, also where their beans are proxies or wrappers. Injecting
 * this bean creates none of them; the first call does.
 */
public final class Pools implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private final Drain drain;
    private volatile boolean created;

    /**
     * For the auto-configuration.
     *
     * @param context the context
     */
    public Pools(ConfigurableApplicationContext context) {
        this.beans = context.getBeanFactory();
        this.drain = Drain.of(context);
    }

    /** {@return the default pool, if there is one, and then the named pools by name} */
    public List<PoolTaskExecutor> all() {
        Map<String, PoolTaskExecutor> latest = new HashMap<>();
        for (PoolLifecycle pool : members()) {
            if (pool.bean() instanceof PoolTaskExecutor executor) {
                latest.put(pool.name(), executor);
            }
        }
        return latest.values().stream()
                .sorted(Comparator.comparing((PoolTaskExecutor pool) -> !pool.isDefaultPool())
                        .thenComparing(PoolTaskExecutor::getPoolName))
                .toList();
    }

    /**
     * Finds a pool.
     *
     * @param name its name, which is its bean's
     * @return the pool, or empty if there is none
     */
    public Optional<PoolTaskExecutor> find(String name) {
        return all().stream().filter(pool -> pool.getPoolName().equals(name)).findFirst();
    }

    /**
     * Waits until all pools are idle at once, so until follow-up tasks have ended too. It does not wait for endless
     * tasks, or for the task that calls it.
     *
     * @param timeout how long to wait at most
     * @throws IllegalStateException if the time is up or this thread is interrupted; the message names what is left
     */
    public void awaitIdle(Duration timeout) {
        long start = System.nanoTime();
        while (!Idleness.allAtOnce(members(), pool -> pool, Pools::isIdle)) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
                throw stillBusy("The pools were not idle after " + SettingText.of(timeout) + ".");
            }
            if (!Idleness.pause()) {
                throw stillBusy("The wait for idle pools was interrupted.");
            }
        }
    }

    private static boolean isIdle(PoolLifecycle pool) {
        return pool.executors().stream().allMatch(executor -> Idleness.isIdle(executor, Pools::isIgnored));
    }

    private static boolean isIgnored(RunningTask task) {
        return task.endless() || task.thread() == Thread.currentThread();
    }

    private IllegalStateException stillBusy(String why) {
        return new IllegalStateException(why
                + members().stream()
                        .filter(pool -> !isIdle(pool))
                        .map(pool -> " Pool " + quote(pool.name()) + " still has "
                                + Idleness.describe(Idleness.unfinished(pool.executors())) + ".")
                        .collect(joining()));
    }

    /**
     * Reports each pool that there is, and from then on each that is initialized, for the first time or again.
     *
     * @param observer may get a pool more than once, and on any thread
     */
    public void onInitialized(Consumer<PoolTaskExecutor> observer) {
        createPools();
        drain.observe(pool -> {
            if (pool.bean() instanceof PoolTaskExecutor executor) {
                observer.accept(executor);
            }
        });
    }

    /** Creates the lazy pools too. Until now a call could miss a pool that was still being made. */
    @Override
    public void afterSingletonsInstantiated() {
        createPools();
        created = true;
    }

    private List<PoolLifecycle> members() {
        createPools();
        return drain.pools();
    }

    private void createPools() {
        if (!created) {
            beans.getBeansOfType(PoolTaskExecutor.class, false, false);
        }
    }
}
