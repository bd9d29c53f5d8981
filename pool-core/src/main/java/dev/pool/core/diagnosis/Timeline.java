package dev.pool.core.diagnosis;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The observations of one pool that can still matter. A calm pool has one, and no pool more than about thirty.
 *
 * @param observations oldest first, and never empty
 */
record Timeline(List<Observation> observations) {
    /** How long a condition must hold to be a trend and not a burst. */
    static final long TREND = Duration.ofSeconds(10).toNanos();

    /** How far back "recently" reaches. */
    static final long RECENT = Duration.ofSeconds(30).toNanos();

    /** Observations are kept this far apart within a trend's reach, and beyond it. */
    private static final long FINE = Duration.ofMillis(500).toNanos();

    private static final long COARSE = Duration.ofSeconds(5).toNanos();

    /** A trend has two halves, however seldom the pool is examined. */
    private static final int FEWEST = 3;

    static Timeline of(Observation first) {
        return new Timeline(List.of(first));
    }

    /** Adds an observation, and forgets what no finding can need any more. */
    Timeline then(Observation next) {
        PoolSnapshot now = next.snapshot();
        if (now.queued() == 0 && turnedAway(now) == turnedAway(at(0))) {
            return of(next);
        }
        List<Observation> kept = new ArrayList<>();
        int size = observations.size();
        long lastKept = 0;
        for (int i = 0; i < size; i++) {
            long time = at(i).nanoTime();
            long age = now.nanoTime() - time;
            boolean wanted = age <= RECENT || size - i < FEWEST;
            if (wanted && (kept.isEmpty() || time - lastKept >= (age > TREND + COARSE ? COARSE : FINE))) {
                kept.add(i == size - 1 ? latest().aged() : observations.get(i));
                lastKept = time;
            }
        }
        kept.add(next);
        return new Timeline(List.copyOf(kept));
    }

    private static long turnedAway(PoolSnapshot snapshot) {
        return Losses.count(snapshot.outcomes()) + snapshot.count(Outcome.CALLER_RAN);
    }

    /** The same, with what was sampled after the latest snapshot. */
    Timeline withLatest(Observation sampled) {
        List<Observation> replaced = new ArrayList<>(observations);
        replaced.set(replaced.size() - 1, sampled);
        return new Timeline(List.copyOf(replaced));
    }

    Observation latest() {
        return observations.get(observations.size() - 1);
    }

    PoolSnapshot now() {
        return latest().snapshot();
    }

    private PoolSnapshot at(int index) {
        return observations.get(index).snapshot();
    }

    private long age(int index) {
        return now().nanoTime() - at(index).nanoTime();
    }

    /** For how long every snapshot, up to the latest, has passed the test. Negative if the latest fails it. */
    private long heldNanos(Predicate<PoolSnapshot> test) {
        int first = observations.size();
        while (first > 0 && test.test(at(first - 1))) {
            first--;
        }
        return first == observations.size() ? -1 : age(first);
    }

    /** For how long tasks have been queued while every thread stayed in the task that it is in now. */
    long standstillNanos() {
        PoolSnapshot now = now();
        return heldNanos(then -> then.queued() > 0
                && then.threads() == now.threads()
                && then.runTime().count() == now.runTime().count()
                && then.tasks().stream().mapToInt(TaskStats::running).sum() >= Math.max(1, then.threads()));
    }

    /** The shortest stretch up to now that spans {@code nanos}, if every snapshot in it passes the test. */
    Optional<Stretch> heldFor(long nanos, Predicate<PoolSnapshot> test) {
        for (int first = observations.size() - FEWEST; first >= 0; first--) {
            if (age(first) >= nanos) {
                return heldNanos(test) >= age(first) ? Optional.of(from(first)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** What happened recently, or since the observation before if that is longer ago. */
    Stretch recent() {
        int first = 0;
        while (first < observations.size() - 2 && age(first) > RECENT) {
            first++;
        }
        return from(first);
    }

    private Stretch from(int first) {
        return new Stretch(observations.subList(first, observations.size()));
    }
}
