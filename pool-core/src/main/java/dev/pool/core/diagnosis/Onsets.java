package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.stats.ExecutorSnapshot;
import java.util.List;
import java.util.Objects;

/** When a fault began. That is before it is found, since most findings wait to be sure. */
final class Onsets {
    /** A backlog counts as growing if it was shorter this many observations earlier, which evens out its jitter. */
    private static final int SMOOTHING = 3;

    private Onsets() {}

    /** How long ago the fault began, as far as the timeline reaches. It must have a finding of this kind. */
    static long ageNanos(Finding.Kind kind, Timeline timeline) {
        return switch (kind) {
            case SELF_DEADLOCK -> Math.max(0, timeline.standstillNanos());
            case STUCK_TASK -> StuckTasks.of(timeline).get(0).runNanos();
            case LATE_JOB -> Objects.requireNonNull(timeline.latest().overdue()).waitNanos();
            case SATURATED, MAX_UNREACHABLE -> backlogAge(timeline);
            case LOSING_TASKS -> 0;
        };
    }

    /** The trend that was found, and before it the time in which the backlog was already growing. */
    private static long backlogAge(Timeline timeline) {
        List<ExecutorSnapshot> seen =
                timeline.observations().stream().map(Observation::snapshot).toList();
        long now = timeline.now().nanoTime();
        int first = seen.size() - 1;
        while (first > 0 && Saturation.isBackedUp(seen.get(first))) {
            ExecutorSnapshot then = seen.get(first);
            boolean growing = seen.get(Math.max(0, first - SMOOTHING)).queued() < then.queued();
            if (!growing && now - then.nanoTime() >= Timeline.TREND) {
                break;
            }
            first--;
        }
        return now - seen.get(first).nanoTime();
    }
}
