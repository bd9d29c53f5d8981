package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.ObservationWindow;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds tasks that were recently rejected, discarded or expired. Only a built pool counts them. */
final class Losses {
    private static final List<Outcome> LOST = List.of(Outcome.REJECTED, Outcome.DISCARDED, Outcome.EXPIRED);

    private Losses() {}

    private static long count(Map<Outcome, Long> outcomes) {
        long lost = 0;
        for (Outcome outcome : LOST) {
            lost += outcomes.getOrDefault(outcome, 0L);
        }
        return lost;
    }

    private static long count(ObservationWindow window) {
        return LOST.stream().mapToLong(window::ended).sum();
    }

    /** Whether the pool has lost tasks and is still short of threads. */
    static boolean isOngoing(Timeline timeline) {
        return Saturation.isBackedUp(timeline.now()) && count(timeline.recent()) > 0;
    }

    static Optional<Finding> find(ExecutorView view, Timeline timeline, @Nullable Bottleneck bottleneck) {
        PoolSnapshot pool = timeline.now().pool();
        ObservationWindow recent = timeline.recent();
        long lost = count(recent);
        if (pool == null || lost == 0) {
            return Optional.empty();
        }
        String ways = LOST.stream()
                .filter(outcome -> recent.ended(outcome) > 0)
                .map(outcome -> recent.ended(outcome) + " " + outcome.label())
                .collect(Collectors.joining(", "));
        ObservationWindow.Share most = recent.largest(task -> count(task.outcomes()));
        String message = "The pool lost " + Words.count(lost, "task") + " in the last "
                + Words.time(Math.max(Timeline.RECENT, recent.nanos())) + ": " + ways + ". "
                + quote(most.name())
                + " makes up " + Words.percent(most.part()) + " of that.";
        String fix = fix(pool, recent, view.keyPrefix(), SizeAdvice.objection(timeline, bottleneck));
        return Optional.of(new Finding(Finding.Kind.LOSING_TASKS, message, fix).with(Optional.ofNullable(bottleneck)));
    }

    private static String fix(
            PoolSnapshot pool, ObservationWindow recent, String keyPrefix, Optional<String> objection) {
        if (pool.state() != RunState.RUNNING) {
            return "The pool has been shut down. Stop its submitters first.";
        }
        PoolSettings settings = pool.settings();
        List<Observation> sinceChange = recent.observations().stream()
                .dropWhile(
                        then -> !then.snapshot().settings().equals(recent.last().settings()))
                .toList();
        if (count(new ObservationWindow(sinceChange)) == 0) {
            return "The settings have changed since, and the pool is losing no tasks with the new ones.";
        }
        List<String> fixes = new ArrayList<>();
        if (recent.ended(Outcome.REJECTED) + recent.ended(Outcome.DISCARDED) > 0) {
            fixes.add("For bursts, raise " + keyPrefix + "queue-capacity (" + settings.queueCapacity()
                    + (objection.isPresent() ? ")." : "); for a steady load, max-size (" + settings.maxSize() + ").")
                    + switch (settings.rejectionPolicy()) {
                        case ABORT, DISCARD, DISCARD_OLDEST ->
                            " To slow submitters down instead, set " + keyPrefix + "rejection-policy to block.";
                        case BLOCK -> " To let submitters wait longer, raise " + keyPrefix + "block-timeout.";
                        case CALLER_RUNS -> "";
                    });
        }
        if (recent.ended(Outcome.EXPIRED) > 0) {
            fixes.add("Tasks that expire need " + (objection.isPresent() ? "" : "more threads, or ") + "a longer "
                    + keyPrefix + "queue-timeout ("
                    + limit(settings.queueTimeout()) + ") or run-timeout (" + limit(settings.runTimeout())
                    + "), on the pool or on the task.");
        }
        objection.ifPresent(fixes::add);
        return String.join(" ", fixes);
    }

    private static String limit(Duration timeout) {
        return timeout.isZero() ? "none" : SettingText.of(timeout);
    }
}
