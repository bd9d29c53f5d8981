package dev.pool.spring.watch.executors;

import dev.pool.core.settings.SettingText;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/** The executors of one context that are not ours: its beans, by name, and then its web server's request pool. */
public final class WatchedExecutors implements ApplicationListener<ContextRefreshedEvent> {
    private static final Log LOG = LogFactory.getLog(WatchedExecutors.class);

    private final ApplicationContext context;
    private final ExecutorBeans beans;
    private final Pools pools;
    private final List<Consumer<WatchedExecutor>> observers = new CopyOnWriteArrayList<>();

    /** Written under {@code this}. */
    private volatile List<WatchedExecutor> current = List.of();

    /** By name, of the executors in {@link #current}. Guarded by {@code this}. */
    private final Map<String, SizeOverrides> overrides = new HashMap<>();

    /**
     * For the auto-configuration.
     *
     * @param context the context
     * @param beans its executor beans
     * @param pools its own pools, which are not watched again
     */
    public WatchedExecutors(ApplicationContext context, ExecutorBeans beans, Pools pools) {
        this.context = context;
        this.beans = beans;
        this.pools = pools;
    }

    /** By now the web server has started. */
    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (beans.isEnabled() && event.getApplicationContext() == context) {
            beans.noteOtherSingletons();
            discover();
        }
    }

    /**
     * Looks for executors that have been created or replaced since the last call.
     *
     * @return all that are watched now; each keeps its adapter for as long as it lives
     */
    public List<WatchedExecutor> discover() {
        if (!beans.isEnabled()) {
            return List.of();
        }
        List<WatchedExecutor> found = beans.adapters();
        server().ifPresent(found::add);
        for (WatchedExecutor added : update(found, pools.all())) {
            observers.forEach(observer -> observer.accept(added));
        }
        return current;
    }

    private Optional<WatchedExecutor> server() {
        try {
            return Optional.ofNullable(Adapters.ofServer(context));
        } catch (RuntimeException | LinkageError unreadable) {
            LOG.trace("The web server cannot be watched.", unreadable);
            return Optional.empty();
        }
    }

    /** Returns the new ones. Of two names for one executor the first wins, and so does the first of one name. */
    private synchronized List<WatchedExecutor> update(List<WatchedExecutor> found, List<PoolTaskExecutor> ours) {
        Set<Object> executors = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<String> names = new HashSet<>();
        for (PoolTaskExecutor pool : ours) {
            executors.add(pool.getThreadPoolExecutor());
            names.add(pool.getPoolName());
        }
        // Spring's bean stands before a bean that only exposes its JDK pool.
        found.stream()
                .filter(WatchedExecutor::isMeasuredByBoot)
                .toList()
                .forEach(owner ->
                        found.removeIf(other -> !other.isMeasuredByBoot() && other.executor() == owner.executor()));
        List<WatchedExecutor> next = new ArrayList<>();
        List<WatchedExecutor> added = new ArrayList<>();
        for (WatchedExecutor adapter : found) {
            if (executors.add(adapter.executor()) && names.add(adapter.name())) {
                Optional<WatchedExecutor> known =
                        find(adapter.name()).filter(old -> old.executor() == adapter.executor());
                if (known.isPresent()) {
                    next.add(known.get());
                } else if (isReadable(adapter)) {
                    next.add(adapter);
                    added.add(adapter);
                    overrides.put(adapter.name(), new SizeOverrides(adapter));
                }
            }
        }
        current = List.copyOf(next);
        return added;
    }

    private static boolean isReadable(WatchedExecutor adapter) {
        try {
            adapter.snapshot();
            return true;
        } catch (RuntimeException unreadable) {
            LOG.trace("The executor " + SettingText.quote(adapter.name()) + " cannot be read.", unreadable);
            return false;
        }
    }

    /**
     * Finds one of those that were last {@linkplain #discover discovered}.
     *
     * @param name its bean's name, or {@code tomcat} or {@code jetty}
     * @return the executor, or empty if there is none
     */
    public Optional<WatchedExecutor> find(String name) {
        return current.stream().filter(executor -> executor.name().equals(name)).findFirst();
    }

    /**
     * Gives access to an executor's sizes.
     *
     * @param executor one that is watched
     * @return what an operator has changed of them
     */
    public synchronized SizeOverrides overrides(WatchedExecutor executor) {
        return Objects.requireNonNull(overrides.get(executor.name()));
    }

    /**
     * Reports each executor that is watched, and from then on each new one.
     *
     * @param observer may get a name more than once, and on any thread
     */
    public void onDiscovered(Consumer<WatchedExecutor> observer) {
        observers.add(observer);
        current.forEach(observer);
    }
}
