package dev.pool.spring.watch;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Examiner;
import dev.pool.core.diagnosis.Finding;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import java.time.Instant;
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
 * Examines all of a context's pools once a second, on one daemon thread that lives while the context runs. Reading its
 * findings examines nothing, so no number of requests adds to the cost.
 */
public final class PoolWatcher implements SmartLifecycle {
    private static final Log LOG = LogFactory.getLog(PoolWatcher.class);

    private final Pools pools;
    private final Map<String, Journal> journals = new ConcurrentHashMap<>();

    /** Written by the lifecycle methods, which Spring calls one at a time. */
    private volatile @Nullable ScheduledExecutorService timer;

    /** These three are guarded by {@code this}: the thread of a restart may overlap the one before. */
    private List<PoolExecutor> examined = List.of();

    private Examiner examiner = new Examiner(List.of());
    private boolean failing;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools to watch
     */
    public PoolWatcher(Pools pools) {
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
        if (timer == null && !pools.all().isEmpty()) {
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
            enter(examiner().examine(), Instant.now());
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

    /** A second {@code initialize()} gives a pool a new executor, whose counts start afresh. */
    private Examiner examiner() {
        List<PoolExecutor> current = pools.all().stream()
                .map(PoolTaskExecutor::getThreadPoolExecutor)
                .toList();
        if (!current.equals(examined)) {
            examiner = new Examiner(current);
            examined = current;
        }
        return examiner;
    }
}
