package dev.pool.spring.watch;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Examination;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.spring.watch.series.Series;
import dev.pool.spring.watch.series.StepReader;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that the watcher remembers of the executor of one name. Public only for the endpoint. */
public final class Recording {
    static final int KEPT_CHANGES = 50;

    private final Series series = new Series();
    final Journal journal;

    /** Newest first, and guarded by itself. */
    private final Deque<Change> changes = new ArrayDeque<>();

    /** Only the watcher's thread writes these three. */
    private volatile @Nullable ExecutorSnapshot latest;

    private @Nullable PoolExecutor pool;
    private StepReader steps = new StepReader(null);

    Recording(String name) {
        this.journal = new Journal(name, series);
    }

    /** {@code builtPool} is the executor, if it is one. A second {@code initialize()} replaces it, counts and all. */
    @SuppressWarnings("ReferenceEquality")
    void add(Examination examined, @Nullable PoolExecutor builtPool, Instant time) {
        ExecutorSnapshot now = examined.snapshot();
        ExecutorSnapshot before = latest;
        if (before != null && !before.settings().equals(now.settings())) {
            note(new Change(time, differences(before.settings(), now.settings())));
        }
        if (before == null || builtPool != pool) {
            pool = builtPool;
            steps = new StepReader(builtPool);
            before = now;
        }
        Round round = new Round(before, now, steps.next(now, time));
        latest = now;
        series.add(round.step());
        journal.update(examined, round);
    }

    private static String differences(Map<Setting, Object> before, Map<Setting, Object> after) {
        return after.entrySet().stream()
                .filter(setting -> !setting.getValue().equals(before.get(setting.getKey())))
                .sorted(Map.Entry.comparingByKey())
                .map(setting -> setting.getKey().key() + " "
                        + SettingText.of(before.getOrDefault(setting.getKey(), "unknown")) + " -> "
                        + SettingText.of(setting.getValue()))
                .collect(Collectors.joining(", "));
    }

    /**
     * Remembers a change. Those of settings are noticed without this.
     *
     * @param change the latest
     */
    public void note(Change change) {
        synchronized (changes) {
            if (changes.size() == KEPT_CHANGES) {
                changes.removeLast();
            }
            changes.addFirst(change);
        }
    }

    /** {@return the last fifty changes, newest first} */
    public List<Change> changes() {
        synchronized (changes) {
            return List.copyOf(changes);
        }
    }

    /** {@return its figures over time} */
    public Series series() {
        return series;
    }

    /** {@return its figures as of the last round, if there has been one} */
    public Optional<ExecutorSnapshot> latest() {
        return Optional.ofNullable(latest);
    }
}
