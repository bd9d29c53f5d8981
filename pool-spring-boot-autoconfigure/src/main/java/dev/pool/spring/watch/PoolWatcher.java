package dev.pool.spring.watch;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Examination;
import dev.pool.core.diagnosis.Examiner;
import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Observable;
import dev.pool.spring.Pools;
import dev.pool.spring.watch.executors.WatchedExecutor;
import dev.pool.spring.watch.executors.WatchedExecutors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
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

    /** Rounds run this long after each second of the clock, so that every second of a series gets exactly one. */
    private static final long PHASE_MILLIS = 50;

    private final Pools pools;
    private final WatchedExecutors watched;
    private final Examiner examiner;
    private final Map<String, Recording> recordings = new ConcurrentHashMap<>();
    private final Instant createdAt = Instant.now();

    /** Written by the lifecycle methods, which Spring calls one at a time. */
    private volatile @Nullable Thread thread;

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
        Recording recording = recordings.get(pool);
        return recording == null ? List.of() : recording.journal.findings;
    }

    /**
     * Says what has been wrong with a pool.
     *
     * @param pool the pool's name
     * @return its open incidents and the last five cleared ones of each kind, newest first
     */
    public List<Incident> history(String pool) {
        Recording recording = recordings.get(pool);
        return recording == null ? List.of() : recording.journal.history;
    }

    /**
     * For the endpoint.
     *
     * @param pool the name of an executor that exists
     * @return its series and its changes
     */
    public Recording recording(String pool) {
        return recordings.computeIfAbsent(pool, Recording::new);
    }

    /** {@return when its memory begins, which is as the application starts} */
    public Instant createdAt() {
        return createdAt;
    }

    @Override
    public void start() {
        if (thread == null) {
            Thread started = new Thread(null, this::runRounds, "pool-watcher", 0, false);
            started.setDaemon(true);
            thread = started;
            started.start();
        }
    }

    /** Between rounds it allocates nothing, so that a full heap cannot end it there. */
    private void runRounds() {
        while (Thread.currentThread().equals(thread)) {
            round();
            Thread.interrupted(); // Only stop() ends it, and an interrupt would keep it from parking.
            if (Thread.currentThread().equals(thread)) {
                long delay = 1000 - System.currentTimeMillis() % 1000 + PHASE_MILLIS;
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(delay));
            }
        }
    }

    @Override
    public void stop() {
        Thread running = thread;
        thread = null;
        if (running != null) {
            LockSupport.unpark(running);
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }

    /** It starts before the web server and stops after the pools, so it can still say why one does not drain. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** A round that fails, as for lack of memory, must not be the last. */
    private synchronized void round() {
        try {
            List<Observable> executors = executors();
            examiner.setExecutors(executors);
            Instant now = Instant.now();
            Map<String, Examination> examined = examiner.examineInDetail();
            for (Observable executor : executors) {
                String name = executor.view().name();
                recording(name).add(Objects.requireNonNull(examined.get(name)), builtPool(executor), now);
            }
            failing = false;
        } catch (RuntimeException | VirtualMachineError failure) {
            if (!failing) {
                failing = true;
                LOG.warn("The pools could not be examined. Their findings are stale until that works again.", failure);
            }
        }
    }

    private static @Nullable PoolExecutor builtPool(Observable executor) {
        return executor instanceof WatchedExecutor other ? other.builtPool().orElse(null) : (PoolExecutor) executor;
    }

    /** Executors come late, and a second {@code initialize()} gives a bean a new one, whose counts start afresh. */
    private List<Observable> executors() {
        List<Observable> executors = new ArrayList<>();
        pools.all().forEach(pool -> executors.add(pool.getThreadPoolExecutor()));
        executors.addAll(watched.discover());
        return executors;
    }
}
