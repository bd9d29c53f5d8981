package dev.pool.comparison;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Pools;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/** What the pools of an application with the starter have counted. */
final class Counts {
    private Counts() {}

    /** Each task name with that outcome, and how often, once all pools are idle. */
    static Map<String, Long> of(App app, Outcome outcome) throws Exception {
        Pools pools = app.bean(Pools.class);
        pools.awaitIdle(Duration.ofSeconds(20));
        return pools.all().stream()
                .flatMap(pool -> pool.getThreadPoolExecutor().snapshot().tasks().stream())
                .filter(row -> row.outcomes().get(outcome) > 0)
                .collect(Collectors.toMap(TaskStats::name, row -> row.outcomes().get(outcome), Long::sum));
    }
}
