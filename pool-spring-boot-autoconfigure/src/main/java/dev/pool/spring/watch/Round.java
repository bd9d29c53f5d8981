package dev.pool.spring.watch;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.spring.watch.series.Step;
import java.time.Instant;

/** One executor at two consecutive looks, and what happened between them. */
record Round(ExecutorSnapshot before, ExecutorSnapshot now, Step step) {
    Instant time() {
        return step.end();
    }
}
