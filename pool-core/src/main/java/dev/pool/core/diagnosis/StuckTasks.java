package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Finds tasks that have run past {@code stuck-after}. On a watched executor nobody could say that a task is meant to
 * run for ever, as a consumer loop is, so there it counts only while other work waits behind it.
 */
final class StuckTasks {
    private static final Duration WATCHED_STUCK_AFTER = Duration.ofSeconds(60);
    private static final long LONG_WAIT = Duration.ofSeconds(5).toNanos();

    private StuckTasks() {}

    static Duration stuckAfter(ExecutorSnapshot snapshot) {
        return (Duration) snapshot.settings().getOrDefault(Setting.STUCK_AFTER, WATCHED_STUCK_AFTER);
    }

    /** Longest first. */
    static List<RunningTask> of(Timeline timeline) {
        if (timeline.isWatched() && timeline.oldestWaitNanos() < LONG_WAIT) {
            return List.of();
        }
        long limit = TimeUnit.NANOSECONDS.convert(stuckAfter(timeline.now()));
        return timeline.latest().running().stream()
                .takeWhile(task -> task.runNanos() > limit)
                .filter(task -> !task.endless())
                .toList();
    }

    static Optional<Finding> find(ExecutorView view, Timeline timeline, Bottlenecks bottlenecks) {
        List<RunningTask> stuck = of(timeline);
        if (stuck.isEmpty()) {
            return Optional.empty();
        }
        Observation seen = timeline.latest();
        ExecutorSnapshot now = timeline.now();
        RunningTask oldest = stuck.get(0);
        List<StackGroup> stacks = Stacks.group(stuck, seen);
        int shown = stacks.stream().mapToInt(StackGroup::count).sum();
        String why = timeline.isWatched()
                ? " with " + Words.count(now.queued(), "task") + " waiting behind it"
                : ", past stuck-after (" + SettingText.of(stuckAfter(now)) + ")";
        String message = quote(oldest.name()) + " has run for " + Words.time(oldest.runNanos(), timeline) + why
                + Stacks.line(oldest, seen).map(", and is at "::concat).orElse("") + "."
                + (stuck.size() > 1 ? " In all, " + stuck.size() + " of " + now.threads() + " threads are stuck." : "")
                + (shown > 0 && shown < stuck.size() ? " The stacks are those of " + shown + "." : "")
                + Words.inferred(timeline);
        return Optional.of(new Finding(Finding.Kind.STUCK_TASK, message, fix(view, now, oldest), false, stacks)
                .with(bottlenecks.of(view.name(), stuck)));
    }

    private static String fix(ExecutorView view, ExecutorSnapshot now, RunningTask task) {
        PoolSnapshot pool = now.pool();
        if (pool == null) {
            return "Give the call a timeout. If it is meant to take this long, run it on a thread of its own.";
        }
        String key = view.keyPrefix() + "run-timeout";
        String timeout = switch (task.interrupt()) {
            case SENT -> "It has been interrupted and still runs, so give the call a timeout of its own.";
            case PENDING -> "Its run timeout will interrupt it. To end such tasks sooner, give the call a timeout.";
            case NONE ->
                "Nothing will interrupt this task. Give the call a timeout"
                        + (pool.settings().runTimeout().isZero()
                                ? ", or set " + key + " for the tasks that are submitted from then on."
                                : ": " + key + " covers no task that was submitted before it was set, nor a future"
                                        + " that the pool did not make.");
        };
        return timeout + " If it is meant to take this long, raise " + view.keyPrefix() + "stuck-after.";
    }
}
