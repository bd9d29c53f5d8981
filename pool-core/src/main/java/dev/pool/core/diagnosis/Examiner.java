package dev.pool.core.diagnosis;

import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.PoolSnapshot;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Diagnoses a set of built pools. Most findings are about time, so call {@link #examine} about once a second. It starts
 * no thread of its own.
 *
 * <pre>{@code
 * Examiner examiner = new Examiner(List.of(mail, reports));
 * timer.scheduleWithFixedDelay(() -> examiner.examine().forEach(this::report), 0, 1, SECONDS);
 * }</pre>
 *
 * <p>A healthy pool costs one snapshot a call. Stacks are taken only of the workers of a pool in trouble, and at a
 * bounded rate however often this is called.
 */
public final class Examiner {
    private final Map<String, ExecutorView> pools = new LinkedHashMap<>();

    /** These two are guarded by {@code this}. */
    private final Map<String, Timeline> timelines = new LinkedHashMap<>();

    private final Sampler sampler = new Sampler(pools);

    /**
     * Takes the pools, and does not look at them yet.
     *
     * @param pools pools from the builder; a deadlock across pools is found only if all of them are here
     * @throws IllegalArgumentException if two have the same name
     */
    public Examiner(Collection<? extends Observable> pools) {
        for (Observable observable : pools) {
            ExecutorView pool = observable.view();
            String name = pool.name();
            if (this.pools.put(name, pool) != null) {
                throw new IllegalArgumentException("Two pools are named " + SettingText.quote(name)
                        + ", so diagnosis cannot tell them apart. Give each a name of its own.");
            }
        }
    }

    /**
     * Looks at every pool, and judges it by this look and the earlier ones.
     *
     * @return what is wrong now, gravest first, by pool name; a healthy pool has an empty list
     */
    public synchronized Map<String, List<Finding>> examine() {
        int processors = Runtime.getRuntime().availableProcessors();
        pools.forEach((name, pool) -> {
            PoolSnapshot snapshot = Objects.requireNonNull(pool.snapshot().pool());
            Observation seen = new Observation(snapshot, Map.of(), List.of(), processors);
            timelines.compute(name, (same, past) -> past == null ? Timeline.of(seen) : past.then(seen));
        });
        timelines.putAll(sampler.sample(timelines));
        return Diagnosis.of(
                timelines, name -> Objects.requireNonNull(pools.get(name)).keyPrefix());
    }
}
