package dev.pool.spring.watch;

import dev.pool.core.diagnosis.Finding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A fault from its beginning to its end, to within about a second. Both are earlier than its finding's: a finding waits
 * to be sure, and outlasts the fault.
 *
 * @param finding the latest evidence while it holds; afterwards the whole incident, with the evidence at its worst
 * @param started when the fault began
 * @param cleared when it ended, or null while its finding holds
 * @param summary the totals in words
 * @param totals the tasks of that time
 * @param worst its worst moment
 */
public record Incident(
        Finding finding, Instant started, @Nullable Instant cleared, String summary, Totals totals, Moment worst) {
    /**
     * Counts of tasks. Those that a watched executor does not keep are null.
     *
     * @param arrived how many were submitted
     * @param finished how many succeeded or failed
     * @param lost how many were rejected, discarded or expired
     */
    public record Totals(
            @Nullable Long arrived,
            @Nullable Long finished,
            @Nullable Long lost) {}

    /**
     * One second of an incident.
     *
     * @param time when it ended
     * @param active the most tasks that ran
     * @param queued the most that waited
     */
    public record Moment(Instant time, long active, long queued) {}
}
