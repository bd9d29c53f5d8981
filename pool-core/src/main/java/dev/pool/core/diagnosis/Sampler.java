package dev.pool.core.diagnosis;

import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds to the snapshots of pools in trouble what their workers are doing. This is the only costly part of diagnosis,
 * so all the limits are here. Not thread-safe.
 */
final class Sampler {
    /** Stacks in one second, over all pools. */
    static final int MOST_STACKS = 128;

    /** Stacks of one pool whose threads stand still, and of one whose threads are only being polled. */
    private static final int EVIDENCE_STACKS = 32;

    private static final int POLL_STACKS = 8;

    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** How long a stack serves for a task that is still running. */
    private static final long STACK_LIFE = Duration.ofSeconds(5).toNanos();

    /** How deep into a jammed queue to look for the children of waiting workers. */
    private static final int QUEUE_DEPTH = 100_000;

    private record Suspect(Timeline timeline, Map<Thread, ThreadSample> glances, List<RunningTask> wanted) {}

    private record Taken(ThreadSample sample, long nanoTime) {}

    private record Origin(long submitter, boolean mayBeAwaited) {}

    private final Map<String, ExecutorView> pools;

    /** The stacks that the last round used. */
    private Map<Thread, Taken> taken = Map.of();

    private long secondBegan = System.nanoTime();
    private int stacksThisSecond;

    Sampler(Map<String, ExecutorView> pools) {
        this.pools = pools;
    }

    /** Returns the timelines to which it has something to add. */
    Map<String, Timeline> sample(Map<String, Timeline> timelines) {
        List<Suspect> suspects = new ArrayList<>();
        Set<Long> waiters = new HashSet<>();
        for (Timeline timeline : timelines.values()) {
            Map<Thread, ThreadSample> glances =
                    WaitGraph.isJammed(timeline) ? glancesIfAllWait(timeline.now()) : Map.of();
            List<RunningTask> wanted = wanted(timeline, !glances.isEmpty());
            if (!wanted.isEmpty()) {
                suspects.add(new Suspect(timeline, glances, wanted));
                timeline.now().running().stream()
                        .filter(task -> task.awaits() == null && glances.containsKey(task.thread()))
                        .forEach(task -> waiters.add(WaitGraph.id(task.thread())));
            }
        }
        Map<Thread, Taken> earlier = taken;
        taken = new HashMap<>();
        Map<String, Timeline> sampled = new HashMap<>();
        // The modest go first, and leave what they do not need to the others.
        suspects.sort(Comparator.comparingInt(suspect -> suspect.wanted().size()));
        for (Suspect suspect : suspects) {
            int share = Math.max(1, (MOST_STACKS - taken.size()) / (suspects.size() - sampled.size()));
            PoolSnapshot pool = suspect.timeline().now();
            Map<Thread, ThreadSample> samples = new HashMap<>(suspect.glances());
            for (RunningTask task : first(share, suspect.wanted())) {
                Taken stack = stack(task, earlier.get(task.thread()), pool.nanoTime());
                if (stack != null) {
                    taken.put(task.thread(), stack);
                    samples.merge(task.thread(), stack.sample(), (glance, full) -> glance.with(full.stack()));
                }
            }
            List<QueuedTask> children =
                    waiters.isEmpty() || suspect.glances().isEmpty() ? List.of() : children(pool, waiters);
            int processors = suspect.timeline().latest().processors();
            sampled.put(
                    pool.name(), suspect.timeline().withLatest(new Observation(pool, samples, children, processors)));
        }
        return sampled;
    }

    /** One worker that does not wait for a task rules out a deadlock, and then this is empty. */
    private static Map<Thread, ThreadSample> glancesIfAllWait(PoolSnapshot pool) {
        Map<Thread, ThreadSample> glances = new HashMap<>();
        for (RunningTask task : pool.running()) {
            ThreadSample glance = ThreadSample.glance(task.thread());
            if (task.awaits() == null && !glance.isAwaiting()) {
                return Map.of();
            }
            glances.put(task.thread(), glance);
        }
        return glances;
    }

    /** The tasks whose stacks a finding could use, most useful first. */
    private static List<RunningTask> wanted(Timeline timeline, boolean allWait) {
        PoolSnapshot pool = timeline.now();
        Set<RunningTask> wanted = new LinkedHashSet<>(ofEveryName(allWait ? pool.running() : StuckTasks.of(pool)));
        if (Saturation.isLooming(timeline)) {
            List<RunningTask> all = new ArrayList<>(pool.running());
            Collections.shuffle(all);
            wanted.addAll(first(POLL_STACKS, all));
        }
        return List.copyOf(wanted);
    }

    /** The oldest task of each name first, so that a thousand of one name do not hide the one of another. */
    private static List<RunningTask> ofEveryName(List<RunningTask> tasks) {
        Set<String> names = new HashSet<>();
        List<RunningTask> chosen = new ArrayList<>();
        List<RunningTask> rest = new ArrayList<>();
        for (RunningTask task : tasks) {
            (names.add(task.name()) ? chosen : rest).add(task);
        }
        chosen.addAll(rest);
        return first(EVIDENCE_STACKS, chosen);
    }

    private static <T> List<T> first(int most, List<T> all) {
        return all.subList(0, Math.min(most, all.size()));
    }

    /** The last stack while it is of this task and fresh, or if no new one may be taken yet. */
    private @Nullable Taken stack(RunningTask task, @Nullable Taken last, long now) {
        Taken usable = last != null && now - last.nanoTime() < task.runNanos() ? last : null;
        boolean fresh = usable != null && now - usable.nanoTime() < STACK_LIFE;
        return fresh || !mayTakeStack(now) ? usable : new Taken(ThreadSample.withStack(task.thread()), now);
    }

    private boolean mayTakeStack(long now) {
        if (now - secondBegan >= SECOND) {
            secondBegan = now;
            stacksThisSecond = 0;
        }
        return stacksThisSecond++ < MOST_STACKS;
    }

    /** For each waiter, the last task that it queued, and the last one that it may be waiting for. */
    private List<QueuedTask> children(PoolSnapshot pool, Set<Long> waiters) {
        Map<Origin, QueuedTask> newest = new LinkedHashMap<>();
        for (QueuedTask task :
                Objects.requireNonNull(pools.get(pool.name())).queuedTasks(QUEUE_DEPTH, pool.nanoTime())) {
            if (waiters.contains(task.submitterId())) {
                newest.merge(
                        new Origin(task.submitterId(), task.mayBeAwaited()),
                        task,
                        (one, other) -> one.waitNanos() <= other.waitNanos() ? one : other);
            }
        }
        return List.copyOf(newest.values());
    }
}
