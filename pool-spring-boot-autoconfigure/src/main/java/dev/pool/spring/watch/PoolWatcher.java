package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Examiner;
import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Observable;
import dev.pool.spring.Pools;
import dev.pool.spring.watch.executors.WatchedExecutors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Examines a context's pools and watched executors once a second, on one daemon thread that lives while the context
 * runs. Reading its findings examines nothing, so no number of requests adds to the cost.
 */
public final class PoolWatcher implements SmartLifecycle {
    private static final Log LOG = LogFactory.getLog(PoolWatcher.class);

    private final Pools pools;
    private final WatchedExecutors watched;
    private final Examiner examiner;
    private final Map<String, Journal> journals = new ConcurrentHashMap<>();

    /** Written by the lifecycle methods, which Spring calls one at a time. */
    private volatile @Nullable ScheduledExecutorService timer;

    /** Guarded by {@code this}: the thread of a restart may overlap the one before. */
    private boolean failing;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools to watch
     * @param watched the other executors
     * @param appPackages the packages of the application's own code
     */
    public PoolWatcher(Pools pools, WatchedExecutors watched, List<String> appPackages) {
        this.watched = watched;
        this.examiner = new Examiner(List.of(), appPackages);
        this.pools = pools;
    }

    /**
     * Says what is wrong with a pool, as of the last second.
     *
     * @param pool the pool's name
     * @return its findings, gravest first
     */
    public List<Finding> findings(String pool) {
        Journal journal = journals.get(pool);
        return journal == null ? List.of() : journal.findings;
    }

    /**
     * Says what has been wrong with a pool.
     *
     * @param pool the pool's name
     * @return its open incidents and the last five cleared ones of each kind, newest first
     */
    public List<Incident> history(String pool) {
        Journal journal = journals.get(pool);
        return journal == null ? List.of() : journal.history;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
    public void start() {
        if (timer == null) {
            ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(PoolWatcher::newThread);
            started.scheduleWithFixedDelay(this::round, 0, 1, TimeUnit.SECONDS);
            timer = started;
        }
    }

    private static Thread newThread(Runnable rounds) {
        Thread thread = new Thread(null, rounds, "pool-watcher", 0, false);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void stop() {
        ScheduledExecutorService running = timer;
        timer = null;
        if (running != null) {
            running.shutdown();
        }
    }

    @Override
    public boolean isRunning() {
        return timer != null;
    }

    /** It starts before the web server and stops after the pools, so it can still say why one does not drain. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** A round that fails, as for lack of memory, must not be the last. */
    private synchronized void round() {
        try {
            examiner.setExecutors(executors());
            enter(examiner.examine(), Instant.now());
            failing = false;
        } catch (RuntimeException | VirtualMachineError failure) {
            if (!failing) {
                failing = true;
                LOG.warn("The pools could not be examined. Their findings are stale until that works again.", failure);
            }
        }
    }

    synchronized void enter(Map<String, List<Finding>> findings, Instant now) {
        findings.forEach(
                (pool, found) -> journals.computeIfAbsent(pool, Journal::new).update(found, now));
    }

    /** Executors come late, and a second {@code initialize()} gives a bean a new one, whose counts start afresh. */
    private List<Observable> executors() {
        List<Observable> executors = new ArrayList<>();
        pools.all().forEach(pool -> executors.add(pool.getThreadPoolExecutor()));
        executors.addAll(watched.discover());
        return executors;
    }
}
