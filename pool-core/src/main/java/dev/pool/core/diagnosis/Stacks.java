package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.threads.Frames;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.stats.RunningTask;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Turns sampled stacks into evidence of a bounded size. */
final class Stacks {
    private static final int MOST_GROUPS = 8;
    private static final int MOST_FRAMES = 48;

    private record Place(String task, List<StackTraceElement> stack) {}

    private Stacks() {}

    /** Groups those of the tasks, given longest first, whose stacks were taken. */
    static List<StackGroup> group(List<RunningTask> tasks, Observation observation) {
        Map<Place, StackGroup> groups = new LinkedHashMap<>();
        for (RunningTask task : tasks) {
            ThreadSample sample = observation.samples().byThread().get(task.thread());
            if (sample != null && !sample.stack().isEmpty()) {
                groups.merge(
                        new Place(task.name(), sample.stack()),
                        alone(task, sample),
                        (oldest, later) -> plusOne(oldest));
            }
        }
        return groups.values().stream()
                .sorted(Comparator.comparingInt(StackGroup::count).reversed())
                .limit(MOST_GROUPS)
                .toList();
    }

    private static StackGroup alone(RunningTask task, ThreadSample sample) {
        List<String> frames =
                sample.stack().stream().limit(MOST_FRAMES).map(Frames::text).toList();
        return new StackGroup(task.name(), 1, TimeUnit.NANOSECONDS.toMillis(task.runNanos()), sample.thread(), frames);
    }

    private static StackGroup plusOne(StackGroup group) {
        return new StackGroup(
                group.task(), group.count() + 1, group.longestRunMillis(), group.thread(), group.frames());
    }

    /** The application's innermost frame in a task. */
    static Optional<String> line(RunningTask task, Observation observation) {
        return Optional.ofNullable(observation.samples().byThread().get(task.thread()))
                .map(ThreadSample::site)
                .map(site -> Frames.text(site.frame()));
    }
}
