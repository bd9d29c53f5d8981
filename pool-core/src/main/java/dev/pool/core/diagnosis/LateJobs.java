package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunState;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Finds a scheduled job that is due and gets no thread. */
final class LateJobs {
    private static final long LATE = Duration.ofSeconds(5).toNanos();

    private LateJobs() {}

    static boolean isLate(Observation seen) {
        return seen.overdue() != null
                && seen.overdue().waitNanos() >= LATE
                && seen.snapshot().state() == RunState.RUNNING;
    }

    static Optional<Finding> find(ExecutorView view, Timeline timeline, Bottlenecks bottlenecks) {
        Observation seen = timeline.latest();
        QueuedTask late = seen.overdue();
        if (late == null || !isLate(seen)) {
            return Optional.empty();
        }
        List<RunningTask> running = seen.running();
        int others = timeline.now().queued() - 1;
        String message = quote(late.name()) + " has been due for " + Words.time(late.waitNanos())
                + " and has not started" + (others > 0 ? ", with " + Words.count(others, "more job") + " due." : ".")
                + (running.isEmpty() ? "" : holder(timeline, running.get(0)));
        int wanted = timeline.now().threads() + 1;
        String fix = "Raise " + SizeAdvice.keys(view, timeline.now(), wanted) + " to at least " + wanted
                + (running.isEmpty()
                        ? "."
                        : ", or move " + quote(running.get(0).name()) + " to an executor of its own.");
        return Optional.of(new Finding(Finding.Kind.LATE_JOB, message, fix, false, Stacks.group(running, seen))
                .with(bottlenecks.of(view.name(), running)));
    }

    private static String holder(Timeline timeline, RunningTask longest) {
        int threads = timeline.now().threads();
        return " " + quote(longest.name()) + " has held "
                + (threads == 1 ? "the only thread" : "one of the " + threads + " threads") + " for "
                + Words.time(longest.runNanos(), timeline)
                + Stacks.line(longest, timeline.latest())
                        .map(", and is at "::concat)
                        .orElse("") + "."
                + Words.inferred(timeline);
    }
}
