package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.threads.Frames;
import dev.pool.core.diagnosis.internal.threads.ThreadProbe;
import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Samples;
import dev.pool.core.diagnosis.internal.timeline.TaskAges;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Diagnoses a set of executors. Most findings are about time, so call {@link #examine} about once a second. It starts
 * no thread of its own.
 *
 * <pre>{@code
 * Examiner examiner = new Examiner(List.of(mail, reports));
 * timer.scheduleWithFixedDelay(() -> examiner.examine().forEach(this::report), 0, 1, SECONDS);
 * }</pre>
 *
 * <p>A healthy executor costs one snapshot a call. Stacks are taken only of the workers of one in trouble, and at a
 * bounded rate however often this is called.
 */
public final class Examiner {
    /** All are guarded by {@code this}, and the maps are by name. */
    private Map<String, ExecutorView> views;

    private final Map<String, Timeline> timelines = new LinkedHashMap<>();
    private final Map<String, TaskAges> taskAges = new HashMap<>();
    private final Sampler sampler;

    /**
     * Takes the executors, and does not look at them yet. The application's line in a stack is taken to be the
     * innermost that is not the JDK's or a well-known framework's.
     *
     * @param executors such as pools from the builder; a deadlock across several is found only if all are here
     * @throws IllegalArgumentException if two have the same name
     */
    public Examiner(Collection<? extends Observable> executors) {
        this(executors, List.of());
    }

    /**
     * Takes the executors, and the packages in which to look for the application's line in a stack.
     *
     * @param executors such as pools from the builder; a deadlock across several is found only if all are here
     * @param appPackages such as {@code com.example}, each with the packages under it
     * @throws IllegalArgumentException if two executors have the same name
     */
    public Examiner(Collection<? extends Observable> executors, Collection<String> appPackages) {
        this(new ThreadProbe(new Frames(appPackages)), executors);
    }

    Examiner(ThreadProbe probe, Collection<? extends Observable> executors) {
        this.sampler = new Sampler(probe);
        this.views = byName(executors);
    }

    private static Map<String, ExecutorView> byName(Collection<? extends Observable> executors) {
        Map<String, ExecutorView> views = new LinkedHashMap<>();
        for (Observable executor : executors) {
            ExecutorView view = executor.view();
            if (views.put(view.name(), view) != null) {
                throw new IllegalArgumentException("Two pools are named " + SettingText.quote(view.name())
                        + ", so diagnosis cannot tell them apart. Give each a name of its own.");
            }
        }
        return views;
    }

    /**
     * Changes the set of executors. What was seen of one is kept if its view is still equal.
     *
     * @param executors those to examine from now on
     * @throws IllegalArgumentException if two have the same name
     */
    public synchronized void setExecutors(Collection<? extends Observable> executors) {
        Map<String, ExecutorView> next = byName(executors);
        timelines.keySet().removeIf(name -> !Objects.equals(views.get(name), next.get(name)));
        taskAges.keySet().retainAll(timelines.keySet());
        views = next;
    }

    /**
     * Looks at every executor, and judges it by this look and the earlier ones.
     *
     * @return what is wrong now, gravest first, by name; a healthy executor has an empty list
     */
    public synchronized Map<String, List<Finding>> examine() {
        int processors = Runtime.getRuntime().availableProcessors();
        views.forEach((name, view) -> {
            Observation seen = observe(view, processors);
            timelines.compute(name, (same, past) -> past == null ? Timeline.of(seen) : past.then(seen));
        });
        sampler.sample(views, timelines);
        return Diagnosis.of(views, timelines);
    }

    /**
     * Does the same as {@link #examine}, for a caller that keeps a history.
     *
     * @return by name, the findings together with the figures and with when each fault began
     */
    public synchronized Map<String, Examination> examineInDetail() {
        Map<String, Examination> examined = new LinkedHashMap<>();
        examine().forEach((name, findings) -> {
            Timeline timeline = Objects.requireNonNull(timelines.get(name));
            Map<Finding.Kind, Duration> ages = new EnumMap<>(Finding.Kind.class);
            findings.forEach(
                    found -> ages.put(found.kind(), Duration.ofNanos(Onsets.ageNanos(found.kind(), timeline))));
            examined.put(name, new Examination(timeline.now(), findings, ages));
        });
        return examined;
    }

    private Observation observe(ExecutorView view, int processors) {
        ExecutorSnapshot snapshot = view.snapshot();
        PoolSnapshot pool = snapshot.pool();
        List<RunningTask> running = pool != null
                ? pool.running()
                : taskAges.computeIfAbsent(view.name(), name -> new TaskAges())
                        .update(snapshot, snapshot.queued() > 0 ? view.threads() : List.of(), ThreadProbe::cpuNanos);
        return new Observation(snapshot, running, view.overdueJob().orElse(null), Samples.NONE, processors);
    }
}
