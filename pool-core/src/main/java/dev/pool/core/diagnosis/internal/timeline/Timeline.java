package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The observations of one executor that can still matter. A calm one has one, and none more than about thirty.
 *
 * @param observations oldest first, and never empty
 * @param beforeGrowth what it finished before it last gained threads, if it has been backed up ever since
 */
public record Timeline(
        List<Observation> observations, @Nullable Throughput beforeGrowth) {
    /** How long a condition must hold to be a trend and not a burst. */
    public static final long TREND = Duration.ofSeconds(10).toNanos();

    /** How far back "recently" reaches. */
    public static final long RECENT = Duration.ofSeconds(30).toNanos();

    /** Observations are kept this far apart within a trend's reach, and beyond it. */
    private static final long FINE = Duration.ofMillis(500).toNanos();

    private static final long COARSE = Duration.ofSeconds(5).toNanos();

    /** After this long, the tasks may no longer be those that a throughput was measured with. */
    private static final long THROUGHPUT_LIFE = Duration.ofMinutes(10).toNanos();

    /** A trend has two halves, however seldom the executor is examined. */
    private static final int FEWEST = 3;

    private static final List<Outcome> TURNED_AWAY =
            List.of(Outcome.REJECTED, Outcome.DISCARDED, Outcome.EXPIRED, Outcome.CALLER_RAN);

    /** How many tasks a second so many threads finished while they never ran out of work. */
    public record Throughput(int threads, double perSecond, long nanoTime) {}

    public static Timeline of(Observation first) {
        return new Timeline(List.of(first), null);
    }

    /** Adds an observation, and forgets what no finding can need any more. */
    public Timeline then(Observation next) {
        ExecutorSnapshot now = next.snapshot();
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
        return new Timeline(List.copyOf(kept), throughputBefore(now));
    }

    private static long turnedAway(ExecutorSnapshot snapshot) {
        return TURNED_AWAY.stream()
                .mapToLong(outcome -> ObservationWindow.count(snapshot, outcome))
                .sum();
    }

    private @Nullable Throughput throughputBefore(ExecutorSnapshot next) {
        int threads = now().threads();
        Throughput earlier = beforeGrowth != null && next.nanoTime() - beforeGrowth.nanoTime() < THROUGHPUT_LIFE
                ? beforeGrowth
                : null;
        if (next.threads() <= threads) {
            return earlier;
        }
        return heldFor(TREND / 2, then -> then.queued() > 0 && then.threads() == threads)
                .filter(window -> window.finished() > 0)
                .map(window -> new Throughput(threads, window.perSecond(window.finished()), next.nanoTime()))
                .orElse(earlier);
    }

    /** The same, with what was sampled after the latest snapshot. */
    public Timeline withLatest(Observation sampled) {
        List<Observation> replaced = new ArrayList<>(observations);
        replaced.set(replaced.size() - 1, sampled);
        return new Timeline(List.copyOf(replaced), beforeGrowth);
    }

    public Observation latest() {
        return observations.get(observations.size() - 1);
    }

    public ExecutorSnapshot now() {
        return latest().snapshot();
    }

    /** Whether the executor is not a built pool, so that all that is said of its tasks is inferred. */
    public boolean isWatched() {
        return now().pool() == null;
    }

    private ExecutorSnapshot at(int index) {
        return observations.get(index).snapshot();
    }

    private long age(int index) {
        return now().nanoTime() - at(index).nanoTime();
    }

    /** For how long every snapshot, up to the latest, has passed the test. Negative if the latest fails it. */
    private long heldNanos(Predicate<ExecutorSnapshot> test) {
        int first = observations.size();
        while (first > 0 && test.test(at(first - 1))) {
            first--;
        }
        return first == observations.size() ? -1 : age(first);
    }

    /** For how long tasks have been queued while every thread stayed in the task that it is in now. */
    public long standstillNanos() {
        ExecutorSnapshot now = now();
        if (now.completed() == null) {
            List<RunningTask> running = latest().running();
            boolean allKnown = now.active() > 0 && running.size() >= now.active();
            long youngest = allKnown ? running.get(now.active() - 1).runNanos() : -1;
            return Math.min(youngest, heldNanos(then -> then.queued() > 0));
        }
        return heldNanos(then -> then.queued() > 0
                && then.threads() == now.threads()
                && Objects.equals(then.completed(), now.completed())
                && then.active() >= Math.max(1, then.threads()));
    }

    /**
     * How long the oldest queued task has waited. Where that is not known this is a lower bound: if fewer tasks have
     * started since some moment than were queued then, one of those still waits.
     */
    public long oldestWaitNanos() {
        ExecutorSnapshot now = now();
        Long known = now.oldestWaitNanos();
        if (known != null) {
            return known;
        }
        return Math.max(
                0,
                now.completed() == null
                        ? standstillNanos()
                        : heldNanos(then -> then.queued() > started(now) - started(then)));
    }

    private static long started(ExecutorSnapshot snapshot) {
        return Objects.requireNonNull(snapshot.completed()) + snapshot.active();
    }

    /** The shortest window up to now that spans {@code nanos}, if every snapshot in it passes the test. */
    public Optional<ObservationWindow> heldFor(long nanos, Predicate<ExecutorSnapshot> test) {
        for (int first = observations.size() - FEWEST; first >= 0; first--) {
            if (age(first) >= nanos) {
                return heldNanos(test) >= age(first) ? Optional.of(from(first)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** What happened recently, or since the observation before if that is longer ago. */
    public ObservationWindow recent() {
        int first = 0;
        while (first < observations.size() - 2 && age(first) > RECENT) {
            first++;
        }
        return from(first);
    }

    /** The observations within a trend's reach that were made with the sizes now in force. */
    public ObservationWindow sinceResize() {
        Sizes sizes = Sizes.of(now());
        int first = observations.size() - 1;
        while (first > 0 && age(first) < TREND && Sizes.of(at(first - 1)).equals(sizes)) {
            first--;
        }
        return from(first);
    }

    private ObservationWindow from(int first) {
        return new ObservationWindow(observations.subList(first, observations.size()));
    }
}
