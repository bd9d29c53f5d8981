package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import java.util.Optional;

/**
 * Finds work that keeps arriving faster than it finishes. The pool must be backed up for a whole trend and fall further
 * behind in each half of it, which neither a burst nor a steady backlog does.
 */
final class Saturation {
    /** A surplus is noise unless it exceeds this many tasks, one task a thread, and this part of the arrivals. */
    private static final int NOISE_TASKS = 4;

    private static final double NOISE_PART = 0.02;

    private Saturation() {}

    static Optional<Finding> find(Timeline timeline, String keyPrefix) {
        return behindFor(Timeline.TREND, timeline).map(stretch -> describe(stretch, keyPrefix));
    }

    /** Whether the pool is saturated or halfway there, so that its threads are worth sampling. */
    static boolean isLooming(Timeline timeline) {
        return behindFor(Timeline.TREND / 2, timeline).isPresent()
                || behindFor(Timeline.TREND, timeline).isPresent();
    }

    private static Optional<Stretch> behindFor(long nanos, Timeline timeline) {
        return timeline.heldFor(nanos, Saturation::isBackedUp).filter(Saturation::fallsBehind);
    }

    private static boolean isBackedUp(PoolSnapshot pool) {
        return pool.queued() > 0
                || (pool.settings().queueCapacity() == 0
                        && pool.threads() >= pool.settings().maxSize());
    }

    private static boolean fallsBehind(Stretch stretch) {
        double noise = Math.max(Math.max(NOISE_TASKS, stretch.last().threads()), NOISE_PART * stretch.arrived());
        return surplus(stretch) > noise && stretch.halves().stream().allMatch(half -> surplus(half) > noise / 4);
    }

    private static long surplus(Stretch stretch) {
        return stretch.arrived() - stretch.finished();
    }

    private static Finding describe(Stretch stretch, String keyPrefix) {
        Stretch.Share hog = stretch.largest(TaskStats::threadNanos);
        Sizing sizing = Sizing.of(stretch);
        String message = "Tasks arrive at " + Words.rate(stretch.perSecond(stretch.arrived())) + " and finish at "
                + Words.rate(stretch.perSecond(stretch.finished())) + ". " + queue(stretch) + " "
                + quote(hog.name()) + " holds " + Words.percent(hog.part()) + " of the thread time"
                + sizing.activity() + ".";
        return new Finding(Finding.Kind.SATURATED, message, sizing.advice(hog.name(), keyPrefix));
    }

    private static String queue(Stretch stretch) {
        PoolSnapshot pool = stretch.last();
        int capacity = pool.settings().queueCapacity();
        if (capacity == 0) {
            return "There is no queue.";
        }
        int room = capacity - pool.queued();
        int growth = pool.queued() - stretch.first().queued();
        if (room <= 0 || stretch.overflowed()) {
            return "The queue is full (" + capacity + ").";
        }
        String holds = "The queue holds " + pool.queued() + " of " + capacity;
        return growth <= 0
                ? holds + "."
                : holds + " and will be full in about " + Words.time((long) ((double) stretch.nanos() * room / growth))
                        + ".";
    }
}
