package dev.pool.core.diagnosis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Observations in, findings out. It reads no clock, no pool and no thread. */
final class Diagnosis {
    private Diagnosis() {}

    /**
     * All three are by pool name. The pools come together because a deadlock may run through several. As in a rejection,
     * the first key in each sentence of a fix bears the prefix.
     */
    static Map<String, List<Finding>> of(Map<String, Timeline> pools, UnaryOperator<String> keyPrefixes) {
        WaitGraph waits = new WaitGraph(pools);
        Map<String, List<Finding>> findings = new LinkedHashMap<>();
        pools.forEach((name, timeline) -> {
            String keyPrefix = keyPrefixes.apply(name);
            Optional<Finding> deadlock = waits.knot(name).map(knot -> Deadlock.describe(timeline, knot, keyPrefix));
            // A deadlocked queue grows too, but advice on sizes would point away from the cause.
            boolean moving = deadlock.isEmpty();
            findings.put(
                    name,
                    Stream.of(
                                    deadlock,
                                    StuckTasks.find(timeline.latest(), keyPrefix),
                                    Saturation.find(timeline, keyPrefix).filter(finding -> moving),
                                    UnreachableMax.find(timeline, keyPrefix).filter(finding -> moving),
                                    Losses.find(timeline, keyPrefix))
                            .flatMap(Optional::stream)
                            .toList());
        });
        return findings;
    }
}
