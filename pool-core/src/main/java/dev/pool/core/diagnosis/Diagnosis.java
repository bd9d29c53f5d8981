package dev.pool.core.diagnosis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Observations in, findings out. It reads no clock, no pool and no thread. */
final class Diagnosis {
    private Diagnosis() {}

    /** Both maps are by pool name. The pools come together because a deadlock may run through several. */
    static Map<String, List<Finding>> of(Map<String, Timeline> pools) {
        WaitGraph waits = new WaitGraph(pools);
        Map<String, List<Finding>> findings = new LinkedHashMap<>();
        pools.forEach((name, timeline) -> {
            Optional<Finding> deadlock = waits.knot(name).map(knot -> Deadlock.describe(timeline, knot));
            // A deadlocked queue grows too, but advice on sizes would point away from the cause.
            boolean moving = deadlock.isEmpty();
            findings.put(
                    name,
                    Stream.of(
                                    deadlock,
                                    StuckTasks.find(timeline.latest()),
                                    Saturation.find(timeline).filter(finding -> moving),
                                    UnreachableMax.find(timeline).filter(finding -> moving),
                                    Losses.find(timeline))
                            .flatMap(Optional::stream)
                            .toList());
        });
        return findings;
    }
}
