package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.ThreadSample.Activity;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for whom, across all pools.
 *
 * <p>A worker waits for one task: for the worker that runs it or, while it is queued, for its pool. A <em>jammed</em>
 * pool, one that stands still and cannot grow, waits for any one of its workers. Everything else can move: a pool that
 * is not jammed, and a worker that runs or waits for something outside the pools. A pool is deadlocked if all that it
 * reaches is waiting, and it reaches itself.
 *
 * <p>A wait in {@code get} or {@code join} of a pool's future is known from the engine. One through {@code allOf}, a
 * derived stage, someone else's future or a latch can only be <em>inferred</em>: the worker waits on such a thing with
 * no timeout, and a task that it submitted during its present task is still queued in a jammed pool.
 */
final class WaitGraph {
    /** How long a pool must stand still to be jammed. It also covers that no two snapshots are simultaneous. */
    private static final long STANDSTILL = Duration.ofMillis(2500).toNanos();

    /** A worker of {@code pool} that runs {@code task} and waits for {@code awaited}. */
    record Wait(Timeline pool, RunningTask task, RunningTask.Awaited awaited, boolean inferred) {}

    private record Child(String pool, QueuedTask task, long submittedAt) {}

    private final Map<String, Timeline> jammed = new LinkedHashMap<>();
    private final Map<Thread, Wait> waits = new HashMap<>();

    WaitGraph(Map<String, Timeline> pools) {
        Map<Long, List<Child>> children = new HashMap<>();
        pools.forEach((name, pool) -> {
            if (isJammed(pool)) {
                jammed.put(name, pool);
                for (QueuedTask task : pool.latest().children()) {
                    children.computeIfAbsent(task.submitterId(), id -> new ArrayList<>())
                            .add(new Child(name, task, pool.now().nanoTime() - task.waitNanos()));
                }
            }
        });
        if (!jammed.isEmpty()) {
            pools.values().forEach(pool -> pool.now().running().forEach(task -> add(pool, task, children)));
        }
    }

    static boolean isJammed(Timeline pool) {
        return pool.standstillNanos() >= STANDSTILL && !canGrow(pool.now());
    }

    /** Under queue-first growth it is a full queue that starts threads, so a pool jams at its core size. */
    private static boolean canGrow(PoolSnapshot pool) {
        PoolSettings settings = pool.settings();
        boolean full = pool.queued() >= settings.queueCapacity();
        return pool.threads() < (full ? settings.maxSize() : Sizing.usualThreads(settings));
    }

    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    static long id(Thread thread) {
        return thread.getId();
    }

    private void add(Timeline pool, RunningTask task, Map<Long, List<Child>> children) {
        RunningTask.Awaited known = task.awaits();
        RunningTask.Awaited awaited = known != null
                ? known
                : infer(
                        pool.now().nanoTime() - task.runNanos(),
                        pool.latest().samples().get(task.thread()),
                        children.getOrDefault(id(task.thread()), List.of()));
        if (awaited != null) {
            waits.put(task.thread(), new Wait(pool, task, awaited, known == null));
        }
    }

    private static RunningTask.@Nullable Awaited infer(
            long startedAt, @Nullable ThreadSample sample, List<Child> children) {
        Activity activity = sample == null ? Activity.WAITING : sample.activity();
        for (Child child : children) {
            boolean fits = activity == Activity.AWAITING_LATCH
                    || (activity == Activity.AWAITING_FUTURE && child.task().mayBeAwaited());
            if (fits && child.submittedAt() - startedAt >= 0) {
                return new RunningTask.Awaited(child.pool(), child.task().name(), null, false);
            }
        }
        return null;
    }

    /** All the waits that hold a pool, its own workers' first, if it is deadlocked. */
    Optional<List<Wait>> knot(String start) {
        if (!jammed.containsKey(start)) {
            return Optional.empty();
        }
        List<Wait> knot = new ArrayList<>();
        Set<Thread> seenWorkers = new HashSet<>();
        Set<String> reachedPools = new HashSet<>();
        Deque<Thread> next = new ArrayDeque<>(workers(start));
        while (!next.isEmpty()) {
            Thread worker = next.remove();
            if (!seenWorkers.add(worker)) {
                continue;
            }
            Wait wait = waits.get(worker);
            if (wait == null) {
                return Optional.empty();
            }
            knot.add(wait);
            RunningTask.Awaited awaited = wait.awaited();
            if (awaited.runner() != null) {
                next.add(awaited.runner());
            } else if (!jammed.containsKey(awaited.pool())) {
                return Optional.empty();
            } else if (reachedPools.add(awaited.pool())) {
                next.addAll(workers(awaited.pool()));
            }
        }
        return reachedPools.contains(start) ? Optional.of(knot) : Optional.empty();
    }

    private List<Thread> workers(String pool) {
        return Objects.requireNonNull(jammed.get(pool)).now().running().stream()
                .map(RunningTask::thread)
                .toList();
    }
}
