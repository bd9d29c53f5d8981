package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.timeline.ObservationWindow;
import dev.pool.core.diagnosis.internal.timeline.Sizes;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.TaskStats;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds work that keeps arriving faster than it finishes. The executor must be backed up for a whole trend and fall
 * further behind in each half of it, which neither a burst nor a steady backlog does.
 *
 * <p>Twice the surplus cannot be seen. A watched executor does not count what its full queue turns away, so there a
 * queue that stays full is enough. A server's clients wait for one answer before they send the next request, so there
 * a steady backlog is enough, if requests wait long or most threads queue for something shared.
 */
final class Saturation {
    /** A surplus is noise unless it exceeds this many tasks, one task a thread, and this part of the arrivals. */
    private static final int NOISE_TASKS = 4;

    private static final double NOISE_PART = 0.02;

    /** Workers take from a full queue all the time, so a snapshot finds it only nearly full. */
    private static final double NEARLY_FULL = 0.9;

    private static final long LONG_REQUEST_WAIT = Duration.ofSeconds(1).toNanos();

    private Saturation() {}

    static Optional<Finding> find(ExecutorView view, Timeline timeline, @Nullable Bottleneck bottleneck) {
        return timeline.heldFor(Timeline.TREND, Saturation::isBackedUp)
                .filter(window ->
                        isOverloaded(window) || (view.server().isPresent() && delaysRequests(timeline, bottleneck)))
                .map(window -> describe(view, timeline, window, bottleneck));
    }

    /** Whether the executor is saturated or halfway there, so that its threads are worth sampling. */
    static boolean isLooming(ExecutorView view, Timeline timeline) {
        return timeline.heldFor(Timeline.TREND / 2, Saturation::isBackedUp)
                        .filter(window -> view.server().isPresent() || isOverloaded(window))
                        .isPresent()
                || timeline.heldFor(Timeline.TREND, Saturation::isBackedUp)
                        .filter(Saturation::isOverloaded)
                        .isPresent();
    }

    static boolean isBackedUp(ExecutorSnapshot snapshot) {
        if (snapshot.queued() > 0) {
            return true;
        }
        Sizes sizes = Sizes.of(snapshot);
        return sizes.queueCapacity() == 0 && snapshot.threads() >= sizes.max();
    }

    private static boolean isOverloaded(ObservationWindow window) {
        double noise = Math.max(Math.max(NOISE_TASKS, window.last().threads()), NOISE_PART * window.arrived());
        return staysFull(window)
                || (surplus(window) > noise && window.halves().stream().allMatch(half -> surplus(half) > noise / 4));
    }

    /** In the later half, so that no finding is lost between a queue that grows and one that has long been full. */
    private static boolean staysFull(ObservationWindow window) {
        return window.last().pool() == null
                && window.halves().get(1).observations().stream()
                        .allMatch(seen -> seen.snapshot().queued()
                                >= Math.max(
                                        1,
                                        Math.floor(NEARLY_FULL
                                                * Sizes.of(seen.snapshot()).queueCapacity())));
    }

    private static boolean delaysRequests(Timeline timeline, @Nullable Bottleneck bottleneck) {
        return timeline.oldestWaitNanos() >= LONG_REQUEST_WAIT
                || (bottleneck != null && bottleneck.remedy() != null && bottleneck.part() >= 0.5);
    }

    private static long surplus(ObservationWindow window) {
        return window.arrived() - window.finished();
    }

    private static Finding describe(
            ExecutorView view, Timeline timeline, ObservationWindow window, @Nullable Bottleneck bottleneck) {
        String task;
        String threads;
        if (timeline.isWatched()) {
            task = bottleneck == null || bottleneck.task() == null ? "the tasks" : quote(bottleneck.task());
            threads = bottleneck == null ? "" : " The threads mostly " + activity(bottleneck) + ", in " + task + ".";
        } else {
            ObservationWindow.Share most = window.largest(TaskStats::threadNanos);
            task = quote(most.name());
            threads = " " + task + " holds " + Words.percent(most.part()) + " of the thread time"
                    + (bottleneck == null ? "." : ", and the threads mostly " + activity(bottleneck) + ".");
        }
        return new Finding(
                        Finding.Kind.SATURATED,
                        rates(window) + " " + queue(window) + threads + Words.inferred(timeline),
                        new SizeAdvice(view, timeline, window, task).forSaturation(bottleneck))
                .with(Optional.ofNullable(bottleneck));
    }

    private static String activity(Bottleneck bottleneck) {
        return switch (bottleneck.kind()) {
            case LOCK, PERMIT -> "wait for a lock or a permit";
            case RESOURCE -> "queue for something shared";
            case EXECUTOR -> "wait for another pool";
            case PROCESSORS, CALL -> bottleneck.computing() >= 0.5 ? "compute" : "wait";
        };
    }

    private static String rates(ObservationWindow window) {
        String finish = Words.rate(window.perSecond(window.finished()));
        if (window.hasRates() && isOverloaded(window) && !staysFull(window)) {
            return "Tasks arrive at " + Words.rate(window.perSecond(window.arrived())) + " and finish at " + finish
                    + ".";
        }
        return "Tasks have queued for a thread for " + Words.time(window.nanos())
                + (window.hasRates() ? ", and finish at " + finish + "." : ".");
    }

    private static String queue(ObservationWindow window) {
        Sizes sizes = Sizes.of(window.last());
        int capacity = sizes.queueCapacity();
        if (capacity == 0) {
            return "There is no queue.";
        }
        int queued = window.last().queued();
        int room = capacity - queued;
        int growth = queued - window.first().queued();
        if (room <= 0 || window.overflowed() || staysFull(window)) {
            return "The queue is full (" + capacity + ").";
        }
        if (sizes.isUnbounded()) {
            return "The queue holds " + queued
                    + (growth > 0 ? ", up from " + window.first().queued() + "." : ".");
        }
        String holds = "The queue holds " + queued + " of " + capacity;
        return growth <= 0
                ? holds + "."
                : holds + " and will be full in about " + Words.time((long) ((double) window.nanos() * room / growth))
                        + ".";
    }
}
