package dev.pool.spring.metrics;

import dev.pool.core.PoolExecutor;
import dev.pool.core.stats.PoolSnapshot;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToDoubleFunction;

/**
 * Lets the meters of one scrape share a snapshot of each pool, and gives every other read a new one.
 *
 * <p>Micrometer does not say when a scrape begins, and a cache that expires by age would hide a task that has just
 * finished. So a scrape is known by its shape, a <i>sweep</i>: one thread reads many figures, none of them twice. A
 * repeat starts a new sweep, whose first reads share nothing, since they may be a program looking at single meters. A
 * scrape that is not recognised is slower, and still right.
 *
 * <p>A pause drops the snapshots, as does a figure that is newer than they are. Neither drops what the sweep has seen:
 * the scrape would then end as half a sweep, and the reads that follow it would pass for the other half.
 */
final class Snapshots {
    private static final int UNSHARED_READS = 16;
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long OVER_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final AtomicInteger figures = new AtomicInteger();

    /** Not a thread-local, which would leave snapshots on every thread of the web server. */
    private final Map<Thread, Sweep> sweeps = new ConcurrentHashMap<>();

    /** Makes a meter's function from one of a snapshot. */
    ToDoubleFunction<PoolExecutor> figure(ToDoubleFunction<PoolSnapshot> value) {
        int figure = figures.getAndIncrement();
        return pool -> value.applyAsDouble(sweepFor(figure).read(figure, pool));
    }

    private Sweep sweepFor(int figure) {
        Sweep sweep = sweeps.get(Thread.currentThread());
        if (sweep == null || sweep.isOver() || sweep.seen.get(figure)) {
            sweeps.values().removeIf(Sweep::isOver);
            sweep = new Sweep();
            sweeps.put(Thread.currentThread(), sweep);
        }
        return sweep;
    }

    /** Written by its own thread alone. Others only ask whether it is over. */
    private final class Sweep {
        private final BitSet seen = new BitSet();
        private final IdentityHashMap<PoolExecutor, PoolSnapshot> shared = new IdentityHashMap<>();
        private int known = figures.get();
        private int reads;
        private volatile long lastRead = System.nanoTime();

        PoolSnapshot read(int figure, PoolExecutor pool) {
            if (figure >= known || System.nanoTime() - lastRead > PAUSE_NANOS) {
                known = figures.get();
                shared.clear();
                reads = 0;
            }
            seen.set(figure);
            PoolSnapshot snapshot =
                    ++reads <= UNSHARED_READS ? pool.snapshot() : shared.computeIfAbsent(pool, PoolExecutor::snapshot);
            lastRead = System.nanoTime();
            return snapshot;
        }

        boolean isOver() {
            return System.nanoTime() - lastRead > OVER_NANOS;
        }
    }
}
