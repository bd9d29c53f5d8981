package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.diagnosis.internal.threads.Activity;
import dev.pool.core.diagnosis.internal.threads.ThreadProbe;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.RunningTask.Awaited;
import dev.pool.core.stats.TaskStats;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Who waits for whom, across all executors.
 *
 * <p>A worker waits for one task: for the worker that runs it or, while it is queued, for its executor. A
 * <em>jammed</em> executor, one that stands still and cannot grow, waits for any one of its workers. Everything else
 * can move: an executor that is not jammed, and a worker that runs or waits for something else. An executor is
 * deadlocked if all that it reaches is waiting, and it reaches itself.
 */
public final class WaitGraph {
    /** How long an executor must stand still to be jammed. It also covers that no two snapshots are simultaneous. */
    private static final long STANDSTILL = Duration.ofMillis(2500).toNanos();

    /** How a wait is known, surest first. */
    public enum Evidence {
        /** The engine saw the {@code get} or {@code join}. */
        ENGINE,
        /** The thread is parked on a future that is in a watched executor's queue. */
        SAME_FUTURE,
        /** The thread waits on a future or a latch, and a task that it submitted is still queued. */
        SUBMITTER,
        /**
         * The thread waits on a {@code CompletableFuture}, and a watched executor holds enough tasks that complete one.
         * The JDK tells neither which future a thread waits for nor which one a task completes.
         */
        COUNT,
        /** The thread waits on a future, and a task that it submitted is running, though it may be another. */
        RUNNING_CHILD
    }

    /** A worker of the executor {@code name} that runs {@code task} and waits for {@code awaited}. */
    public record Wait(String name, Timeline timeline, RunningTask task, Awaited awaited, Evidence evidence) {}

    private record Child(String pool, QueuedTask task, long submittedAt) {}

    private final Map<String, Timeline> jammed = new HashMap<>();
    private final Map<Long, List<Child>> children = new HashMap<>();
    private final IdentityHashMap<Future<?>, String> queuedIn = new IdentityHashMap<>();

    /** By watched executor, how many of its queued tasks complete a {@code CompletableFuture}. */
    private final Map<String, Integer> stages = new LinkedHashMap<>();

    /** By the id of the thread that submitted them. */
    private final Map<Long, Awaited> runningChildren = new HashMap<>();

    private final Map<String, Timeline> executors;
    private final Map<Thread, Wait> waits = new HashMap<>();

    public WaitGraph(Map<String, Timeline> executors) {
        this.executors = executors;
        executors.forEach(this::addTasks);
        // A thread that waits for all its children is held by any that cannot start.
        children.values().forEach(some -> some.sort(Comparator.comparing(child -> !jammed.containsKey(child.pool()))));
        executors.forEach(this::addWaits);
    }

    public static boolean isJammed(Timeline timeline) {
        return timeline.standstillNanos() >= STANDSTILL && !canGrow(timeline.now());
    }

    /** Under queue-first growth it is a full queue that starts threads, so an executor jams at its core size. */
    private static boolean canGrow(ExecutorSnapshot now) {
        Sizes sizes = Sizes.of(now);
        return now.threads() < (now.queued() >= sizes.queueCapacity() ? sizes.max() : sizes.usualThreads());
    }

    private void addTasks(String name, Timeline timeline) {
        if (isJammed(timeline)) {
            jammed.put(name, timeline);
        }
        for (RunningTask task : timeline.latest().running()) {
            if (!task.endless() && task.submitterId() != ThreadProbe.id(task.thread())) {
                runningChildren.put(task.submitterId(), new Awaited(name, task.name(), task.thread(), false));
            }
        }
        Samples samples = timeline.latest().samples();
        for (QueuedTask task : samples.children()) {
            children.computeIfAbsent(task.submitterId(), id -> new ArrayList<>())
                    .add(new Child(name, task, timeline.now().nanoTime() - task.waitNanos()));
        }
        for (Future<?> future : samples.futures()) {
            queuedIn.put(future, name);
            if (future instanceof CompletableFuture.AsynchronousCompletionTask) {
                stages.merge(name, 1, Integer::sum);
            }
        }
    }

    private void addWaits(String name, Timeline timeline) {
        Map<Thread, ThreadSample> samples = timeline.latest().samples().byThread();
        List<RunningTask> unexplained = new ArrayList<>();
        for (RunningTask task : timeline.latest().running()) {
            Wait wait = explain(name, timeline, task, samples.get(task.thread()));
            if (wait != null) {
                waits.put(task.thread(), wait);
            } else if (awaitsSomeStage(samples.get(task.thread()))) {
                unexplained.add(task);
            }
        }
        String holder = unexplained.isEmpty()
                ? null
                : holderOfStages(name, unexplained.size()).orElse(null);
        for (RunningTask task : unexplained) {
            Awaited child = runningChildren.get(ThreadProbe.id(task.thread()));
            if (child != null && !name.equals(holder)) {
                waits.put(task.thread(), new Wait(name, timeline, task, child, Evidence.RUNNING_CHILD));
            } else if (holder != null) {
                Awaited awaited = unnamed(holder, Objects.requireNonNull(samples.get(task.thread())));
                waits.put(task.thread(), new Wait(name, timeline, task, awaited, Evidence.COUNT));
            }
        }
    }

    private @Nullable Wait explain(String name, Timeline timeline, RunningTask task, @Nullable ThreadSample sample) {
        Awaited known = task.awaits();
        if (known != null) {
            return new Wait(name, timeline, task, known, Evidence.ENGINE);
        }
        if (sample == null || !sample.activity().mayAwaitTask()) {
            return null;
        }
        String queue = queuedIn.get(sample.blocker().future());
        if (queue != null) {
            return new Wait(name, timeline, task, unnamed(queue, sample), Evidence.SAME_FUTURE);
        }
        for (Child child : children.getOrDefault(ThreadProbe.id(task.thread()), List.of())) {
            if (mayAwait(timeline, task, sample, child)) {
                Awaited awaited = new Awaited(
                        child.pool(),
                        child.task().name(),
                        null,
                        sample.blocker().timed());
                return new Wait(name, timeline, task, awaited, Evidence.SUBMITTER);
            }
        }
        return null;
    }

    /** The child must be of the thread's present task. When that began is known only roughly on a watched executor. */
    private static boolean mayAwait(Timeline timeline, RunningTask task, ThreadSample sample, Child child) {
        long sinceStart = child.submittedAt() - (timeline.now().nanoTime() - task.runNanos());
        if (sample.activity() == Activity.AWAITING_LATCH) {
            return sinceStart >= (timeline.isWatched() ? -STANDSTILL : 0);
        }
        return child.task().mayBeAwaited() && (timeline.isWatched() || sinceStart >= 0);
    }

    /** A library that waits for a future, as an HTTP client does, waits for one of its own. */
    private static boolean awaitsSomeStage(@Nullable ThreadSample sample) {
        return sample != null
                && sample.activity() == Activity.AWAITING_FUTURE
                && sample.blocker().future() == null
                && (sample.site() == null || sample.site().direct());
    }

    /** The waiters' own executor if it stands still with a task for each; else the only other that has that many. */
    private Optional<String> holderOfStages(String home, int waiters) {
        if (jammed.containsKey(home) && stages.getOrDefault(home, 0) >= waiters) {
            return Optional.of(home);
        }
        List<String> holders = new ArrayList<>();
        stages.forEach((name, queued) -> {
            int running = Objects.requireNonNull(executors.get(name)).now().active();
            if (!name.equals(home) && queued + running >= waiters) {
                holders.add(name);
            }
        });
        return holders.size() == 1 ? Optional.of(holders.get(0)) : Optional.empty();
    }

    private static Awaited unnamed(String executor, ThreadSample waiter) {
        return new Awaited(executor, TaskStats.UNNAMED, null, waiter.blocker().timed());
    }

    /** What a worker waits for, if that is a task. */
    public Optional<Wait> waitOf(Thread worker) {
        return Optional.ofNullable(waits.get(worker));
    }

    /** All the waits that hold an executor, its own workers' first, if it is deadlocked. */
    public Optional<List<Wait>> cycle(String start) {
        if (!jammed.containsKey(start)) {
            return Optional.empty();
        }
        List<Wait> cycle = new ArrayList<>();
        Set<Thread> seenWorkers = new HashSet<>();
        Set<String> reached = new HashSet<>();
        Deque<Thread> next = new ArrayDeque<>(workers(start));
        while (!next.isEmpty()) {
            Thread worker = next.remove();
            if (!seenWorkers.add(worker)) {
                continue;
            }
            Wait wait = waits.get(worker);
            if (wait == null || !mayBeDeadlocked(wait)) {
                return Optional.empty();
            }
            cycle.add(wait);
            Awaited awaited = wait.awaited();
            if (awaited.runner() != null) {
                next.add(awaited.runner());
            } else if (!jammed.containsKey(awaited.pool())
                    || workers(awaited.pool()).isEmpty()) {
                return Optional.empty();
            } else if (reached.add(awaited.pool())) {
                next.addAll(workers(awaited.pool()));
            }
        }
        return reached.contains(start) ? Optional.of(cycle) : Optional.empty();
    }

    /** The weaker the evidence, the more it takes to rule out a slow call to somewhere else. */
    private static boolean mayBeDeadlocked(Wait wait) {
        return switch (wait.evidence()) {
            case ENGINE, SAME_FUTURE -> true;
            case RUNNING_CHILD -> false;
            case SUBMITTER -> !wait.awaited().timed();
            case COUNT -> !wait.awaited().timed() && wait.timeline().standstillNanos() >= Timeline.TREND;
        };
    }

    /** None unless all are known. A watched executor's threads may predate the watching, and so be unknown. */
    private List<Thread> workers(String name) {
        Observation latest = Objects.requireNonNull(jammed.get(name)).latest();
        return latest.running().size() < latest.snapshot().active()
                ? List.of()
                : latest.running().stream().map(RunningTask::thread).toList();
    }
}
