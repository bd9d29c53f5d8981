package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.timeline.ObservationWindow;
import dev.pool.core.diagnosis.internal.timeline.Sizes;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds tasks that wait long beside threads that the executor may have, but starts only for a full queue. */
final class UnreachableMax {
    private static final long LONG_WAIT = Duration.ofSeconds(1).toNanos();

    private UnreachableMax() {}

    static Optional<Finding> find(ExecutorView view, Timeline timeline, @Nullable Bottleneck bottleneck) {
        return heldBackFor(Timeline.TREND, timeline).map(window -> describe(view, timeline, bottleneck));
    }

    static boolean isLooming(Timeline timeline) {
        return heldBackFor(Timeline.TREND / 2, timeline).isPresent();
    }

    private static Optional<ObservationWindow> heldBackFor(long nanos, Timeline timeline) {
        int threads = timeline.now().threads();
        return timeline.heldFor(nanos, then -> then.threads() <= threads && isHeldBack(then))
                .filter(window -> window.first().threads() == threads && window.threadsWereBusy())
                .filter(window -> timeline.oldestWaitNanos() >= LONG_WAIT);
    }

    private static boolean isHeldBack(ExecutorSnapshot snapshot) {
        Sizes sizes = Sizes.of(snapshot);
        return snapshot.queued() > 0
                && snapshot.queued() < sizes.queueCapacity()
                && snapshot.threads() >= sizes.usualThreads()
                && snapshot.threads() < sizes.max();
    }

    private static Finding describe(ExecutorView view, Timeline timeline, @Nullable Bottleneck bottleneck) {
        ExecutorSnapshot now = timeline.now();
        Sizes sizes = Sizes.of(now);
        String message = "The oldest task has waited " + Words.time(timeline.oldestWaitNanos(), timeline)
                + " while the pool stays at " + now.threads()
                + (sizes.max() == Integer.MAX_VALUE
                        ? " threads, with no maximum."
                        : " of its " + sizes.max() + " threads.")
                + " It starts more only when the queue is full, and that "
                + (sizes.isUnbounded()
                        ? "is unbounded: it holds " + now.queued() + "."
                        : "holds " + now.queued() + " of " + sizes.queueCapacity() + ".")
                + Words.inferred(timeline);
        String grow = timeline.isWatched()
                ? "Raise " + view.keyPrefix() + view.key(Setting.CORE_SIZE) + ", or give the queue a small capacity."
                : "Set " + view.keyPrefix() + "growth to threads-first, or raise core-size.";
        return new Finding(
                        Finding.Kind.MAX_UNREACHABLE,
                        message,
                        SizeAdvice.objection(timeline, bottleneck).orElse(grow))
                .with(Optional.ofNullable(bottleneck));
    }
}
