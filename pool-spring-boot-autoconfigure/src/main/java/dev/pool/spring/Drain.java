package dev.pool.spring;

import static dev.pool.core.settings.SettingText.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.SettingText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Waits until all pools of one context are idle at once. They keep accepting meanwhile, since a task on one may submit
 * to another.
 *
 * <p>Every pool's bean asks for the wait, when it stops and again when it is destroyed. All those waits count from the
 * first, so a shutdown takes no longer than the longest {@code shutdown-timeout}, plus a moment for interrupted tasks.
 */
final class Drain {
    private static final Log log = LogFactory.getLog(PoolTaskExecutor.class);

    private static final long POLL_MILLIS = 5;

    /** How long interrupted tasks get to return, before the beans that they use are destroyed. */
    private static final long GRACE_NANOS = SECONDS.toNanos(1);

    private final Set<PoolTaskExecutor> pools = new CopyOnWriteArraySet<>();

    /** When the first wait since the last start or close began. Guarded by this, as is {@link #closing}. */
    private @Nullable Long since;

    private boolean closing;

    void add(PoolTaskExecutor pool) {
        pools.add(pool);
    }

    synchronized void resume() {
        since = null;
    }

    /** From now on a pool that passes its timeout is ended. Until now it could be started again, and was left alone. */
    synchronized void close() {
        if (!closing) {
            closing = true;
            since = null;
        }
    }

    void awaitAll() {
        long start;
        boolean force;
        synchronized (this) {
            start = since = since != null ? since : System.nanoTime();
            force = closing;
        }
        await(pools, start, force);
    }

    /** Waits for one pool that has been shut down. */
    static void awaitAlone(PoolTaskExecutor pool) {
        await(List.of(pool), System.nanoTime(), true);
    }

    private static void await(Collection<PoolTaskExecutor> all, long start, boolean force) {
        List<PoolTaskExecutor> waiting = new ArrayList<>(all);
        waiting.removeIf(Drain::isEnded);
        List<PoolExecutor> interrupted = new ArrayList<>();
        boolean impatient = false;
        while (!areIdle(waiting)) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            for (PoolTaskExecutor pool : List.copyOf(waiting)) {
                boolean late = impatient || waited.compareTo(pool.shutdownTimeout()) >= 0;
                if (late && !pool.getThreadPoolExecutor().isIdle()) {
                    waiting.remove(pool);
                    if (force) {
                        end(pool, waited);
                        interrupted.add(pool.getThreadPoolExecutor());
                    }
                }
            }
            impatient = !pause();
        }
        awaitReturn(interrupted);
    }

    /** True from {@code shutdownNow} on. */
    private static boolean isEnded(PoolTaskExecutor pool) {
        return switch (pool.getThreadPoolExecutor().runState()) {
            case RUNNING, SHUTDOWN -> false;
            case STOP, TIDYING, TERMINATED -> true;
        };
    }

    /** A task can move from a pool not yet looked at to one already seen idle, but not without being submitted. */
    private static boolean areIdle(List<PoolTaskExecutor> pools) {
        if (!isEachIdle(pools)) {
            return false;
        }
        long before = submitted(pools);
        return isEachIdle(pools) && submitted(pools) == before;
    }

    private static boolean isEachIdle(List<PoolTaskExecutor> pools) {
        return pools.stream().allMatch(pool -> pool.getThreadPoolExecutor().isIdle());
    }

    private static long submitted(List<PoolTaskExecutor> pools) {
        return pools.stream()
                .mapToLong(pool -> pool.getThreadPoolExecutor().snapshot().submitted())
                .sum();
    }

    private static void end(PoolTaskExecutor pool, Duration waited) {
        Map<String, Integer> left = pool.getThreadPoolExecutor().shutdownNowAndCancel();
        if (left.isEmpty()) {
            return;
        }
        int count = left.values().stream().mapToInt(Integer::intValue).sum();
        String names = left.entrySet().stream()
                .map(name -> name.getValue() + " of " + quote(name.getKey()))
                .collect(Collectors.joining(", "));
        log.warn("Pool " + quote(pool.getPoolName()) + " left " + count + (count == 1 ? " task" : " tasks")
                + " unfinished after " + waited.toMillis() + "ms of shutdown: " + names
                + ". Running tasks were interrupted and futures cancelled. Raise " + pool.keyPrefix()
                + "shutdown-timeout (now " + SettingText.of(pool.shutdownTimeout()) + ") to wait longer.");
    }

    /** Returns false, and keeps the flag, if this thread is interrupted. */
    private static boolean pause() {
        try {
            MILLISECONDS.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static void awaitReturn(List<PoolExecutor> interrupted) {
        long deadline = System.nanoTime() + GRACE_NANOS;
        try {
            for (PoolExecutor pool : interrupted) {
                if (!pool.awaitTermination(deadline - System.nanoTime(), NANOSECONDS)) {
                    log.warn("Pool " + quote(pool.settings().name()) + " still runs " + pool.getActiveCount()
                            + " of its tasks, which have not answered the interrupt.");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
