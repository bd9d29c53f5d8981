package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds tasks that were recently rejected, discarded or expired. */
final class Losses {
    private static final List<Outcome> LOST = List.of(Outcome.REJECTED, Outcome.DISCARDED, Outcome.EXPIRED);

    private Losses() {}

    static long count(Map<Outcome, Long> outcomes) {
        long lost = 0;
        for (Outcome outcome : LOST) {
            lost += outcomes.getOrDefault(outcome, 0L);
        }
        return lost;
    }

    static Optional<Finding> find(Timeline timeline, String keyPrefix) {
        Stretch recent = timeline.recent();
        long lost = count(recent.last().outcomes()) - count(recent.first().outcomes());
        if (lost == 0) {
            return Optional.empty();
        }
        String ways = LOST.stream()
                .filter(outcome -> recent.ended(outcome) > 0)
                .map(outcome -> recent.ended(outcome) + " " + outcome.label())
                .collect(Collectors.joining(", "));
        Stretch.Share most = recent.largest(task -> count(task.outcomes()));
        String message = "The pool lost " + Words.count(lost, "task") + " in the last "
                + Words.time(Math.max(Timeline.RECENT, recent.nanos())) + ": " + ways + ". "
                + quote(most.name())
                + " makes up " + Words.percent(most.part()) + " of that.";
        return Optional.of(new Finding(Finding.Kind.LOSING_TASKS, message, fix(recent, keyPrefix)));
    }

    private static String fix(Stretch recent, String keyPrefix) {
        if (recent.last().state() != RunState.RUNNING) {
            return "The pool has been shut down. Stop its submitters first.";
        }
        PoolSettings settings = recent.last().settings();
        List<String> fixes = new ArrayList<>();
        if (recent.ended(Outcome.REJECTED) + recent.ended(Outcome.DISCARDED) > 0) {
            fixes.add("For bursts, raise " + keyPrefix + "queue-capacity (" + settings.queueCapacity()
                    + "); for a steady load, max-size (" + settings.maxSize() + ")."
                    + switch (settings.rejectionPolicy()) {
                        case ABORT, DISCARD, DISCARD_OLDEST ->
                            " To slow submitters down instead, set " + keyPrefix + "rejection-policy to block.";
                        case BLOCK -> " To let submitters wait longer, raise " + keyPrefix + "block-timeout.";
                        case CALLER_RUNS -> "";
                    });
        }
        if (recent.ended(Outcome.EXPIRED) > 0) {
            fixes.add("Tasks that expire need more threads, or a longer " + keyPrefix + "queue-timeout ("
                    + limit(settings.queueTimeout()) + ") or run-timeout (" + limit(settings.runTimeout())
                    + "), on the pool or on the task.");
        }
        return String.join(" ", fixes);
    }

    private static String limit(Duration timeout) {
        return timeout.isZero() ? "none" : SettingText.of(timeout);
    }
}
