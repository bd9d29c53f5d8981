package dev.pool.spring.watch;

import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.watch.series.StepReader;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tasks that a pool has lost over some rounds, by outcome and by name. */
final class LossTally {
    private final Map<Outcome, Long> byOutcome = new EnumMap<>(Outcome.class);
    private final Map<String, Long> byName = new HashMap<>();

    void add(Round round) {
        add(round.now().pool(), 1);
        add(round.before().pool(), -1);
        byOutcome.values().removeIf(count -> count <= 0);
    }

    private void add(@Nullable PoolSnapshot pool, int sign) {
        if (pool == null) {
            return;
        }
        for (TaskStats task : pool.tasks()) {
            for (Outcome outcome : StepReader.LOST) {
                long count = sign * task.outcomes().getOrDefault(outcome, 0L);
                byOutcome.merge(outcome, count, Long::sum);
                byName.merge(task.name(), count, Long::sum);
            }
        }
    }

    String inWords() {
        long lost = byOutcome.values().stream().mapToLong(Long::longValue).sum();
        String ways = byOutcome.entrySet().stream()
                .map(way -> way.getValue() + " " + way.getKey().label())
                .collect(Collectors.joining(", "));
        return "The pool lost " + lost + (lost == 1 ? " task" : " tasks") + " in all: " + ways + "."
                + byName.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(most -> " " + SettingText.quote(most.getKey()) + " makes up "
                                + Math.round(100.0 * most.getValue() / lost) + "% of that.")
                        .orElse("");
    }
}
