package dev.pool.core.diagnosis;

import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.PoolSnapshot;
import java.time.Duration;
import java.util.Optional;

/** Finds tasks that wait long beside threads that the pool may have, but starts only for a full queue. */
final class UnreachableMax {
    private static final long LONG_WAIT = Duration.ofSeconds(1).toNanos();

    private UnreachableMax() {}

    static Optional<Finding> find(Timeline timeline, String keyPrefix) {
        int threads = timeline.now().threads();
        return timeline.heldFor(Timeline.TREND, pool -> pool.threads() <= threads && isHeldBack(pool))
                .filter(stretch -> stretch.first().threads() == threads && stretch.threadsWereBusy())
                .filter(stretch -> stretch.last().oldestWaitNanos() >= LONG_WAIT)
                .map(stretch -> describe(stretch.last(), keyPrefix));
    }

    private static boolean isHeldBack(PoolSnapshot pool) {
        PoolSettings settings = pool.settings();
        return pool.queued() > 0
                && pool.queued() < settings.queueCapacity()
                && pool.threads() >= Sizing.usualThreads(settings)
                && pool.threads() < settings.maxSize();
    }

    private static Finding describe(PoolSnapshot pool, String keyPrefix) {
        PoolSettings settings = pool.settings();
        return new Finding(
                Finding.Kind.MAX_UNREACHABLE,
                "The oldest task has waited " + Words.time(pool.oldestWaitNanos()) + " while the pool stays at "
                        + pool.threads() + " of its " + settings.maxSize() + " threads. It starts more only when the"
                        + " queue is full, and that holds " + pool.queued() + " of " + settings.queueCapacity() + ".",
                "Set " + keyPrefix + "growth to threads-first, or raise core-size.");
    }
}
