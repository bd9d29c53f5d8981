package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Finds tasks that have run past {@code stuck-after}. */
final class StuckTasks {
    private StuckTasks() {}

    /** Longest first. */
    static List<RunningTask> of(PoolSnapshot pool) {
        long limit = TimeUnit.NANOSECONDS.convert(pool.settings().stuckAfter());
        return pool.running().stream()
                .takeWhile(task -> task.runNanos() > limit)
                .toList();
    }

    static Optional<Finding> find(Observation observation, String keyPrefix) {
        PoolSnapshot pool = observation.snapshot();
        List<RunningTask> stuck = of(pool);
        if (stuck.isEmpty()) {
            return Optional.empty();
        }
        RunningTask oldest = stuck.get(0);
        List<StackGroup> stacks = Stacks.group(stuck, observation);
        int shown = stacks.stream().mapToInt(StackGroup::count).sum();
        String message = quote(oldest.name()) + " has run for " + Words.time(oldest.runNanos())
                + ", past stuck-after (" + SettingText.of(pool.settings().stuckAfter()) + ")"
                + Stacks.line(oldest, observation).map(", and is at "::concat).orElse("") + "."
                + (stuck.size() > 1 ? " In all, " + stuck.size() + " of " + pool.threads() + " threads are stuck." : "")
                + (shown > 0 && shown < stuck.size() ? " The stacks are those of " + shown + "." : "");
        String fix = pool.settings().runTimeout().isZero()
                ? "Give the call a timeout, or set " + keyPrefix + "run-timeout to interrupt such tasks."
                : "Give the call a timeout: run-timeout ends only a task that heeds its interrupt.";
        return Optional.of(new Finding(
                Finding.Kind.STUCK_TASK,
                message,
                fix + " If it is meant to take this long, raise " + keyPrefix + "stuck-after.",
                false,
                stacks));
    }
}
