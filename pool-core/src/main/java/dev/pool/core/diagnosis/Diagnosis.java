package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Observations in, findings out. It reads no clock and no thread, and of a view only its names. */
final class Diagnosis {
    private Diagnosis() {}

    /** Whether a finding about load is near, which will need to know what the threads do. */
    static boolean wantsPoll(ExecutorView view, Timeline timeline) {
        return Saturation.isLooming(view, timeline) || UnreachableMax.isLooming(timeline) || Losses.isOngoing(timeline);
    }

    /** All three are by name. The executors come together because a deadlock or a chain may run through several. */
    static Map<String, List<Finding>> of(Map<String, ExecutorView> views, Map<String, Timeline> timelines) {
        WaitGraph waits = new WaitGraph(timelines);
        Bottlenecks bottlenecks = new Bottlenecks(views, timelines, waits);
        Map<String, List<Finding>> findings = new LinkedHashMap<>();
        views.forEach((name, view) -> {
            Timeline timeline = Objects.requireNonNull(timelines.get(name));
            Bottleneck bottleneck = bottlenecks.ofAll(name).orElse(null);
            Optional<Finding> deadlock = waits.cycle(name)
                    .map(cycle -> Deadlock.describe(view, timeline, cycle)
                            .with(bottlenecks.of(name, timeline.latest().running())));
            // A deadlocked queue grows too, but advice on sizes would point away from the cause.
            boolean moving = deadlock.isEmpty();
            findings.put(
                    name,
                    Stream.of(
                                    deadlock,
                                    StuckTasks.find(view, timeline, bottlenecks),
                                    LateJobs.find(view, timeline, bottlenecks),
                                    Saturation.find(view, timeline, bottleneck).filter(finding -> moving),
                                    UnreachableMax.find(view, timeline, bottleneck)
                                            .filter(finding -> moving),
                                    Losses.find(view, timeline, bottleneck))
                            .flatMap(Optional::stream)
                            .toList());
        });
        return findings;
    }
}
