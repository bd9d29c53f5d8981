package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.threads.CallSite;
import dev.pool.core.diagnosis.internal.threads.ThreadProbe;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Samples;
import dev.pool.core.diagnosis.internal.timeline.TaskAges;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph;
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

/**
 * Adds to the observations of executors in trouble what their workers are doing, and then the same for the executors
 * that those wait for. This is the only costly part of diagnosis, so all the limits are here. Not thread-safe.
 */
final class Sampler {
    /** Stacks in one second, over all executors. */
    static final int MOST_STACKS = 128;

    /** Stacks of one executor in a round: in all, of threads that stand still, and of threads chosen at random. */
    private static final int ROUND_STACKS = 40;

    private static final int EVIDENCE_STACKS = 32;
    private static final int POLL_STACKS = 16;

    /** Of the stacks in a round, those that are kept for the executors that others turn out to wait for. */
    private static final int CHAIN_STACKS = 16;

    /** The most threads of one executor whose states are counted. */
    private static final int MOST_COUNTED = 512;

    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** How long a stack serves for a task that is still running. */
    private static final long STACK_LIFE = Duration.ofSeconds(5).toNanos();

    /** How far to look for awaited tasks into a jammed pool's queue, and into any other. */
    private static final int JAMMED_DEPTH = 100_000;

    private static final int QUEUE_DEPTH = 2_000;

    /**
     * @param states of all workers if all wait for a task, and else none
     * @param wanted the tasks whose stacks a finding could use, most useful first
     * @param poll those of them that were chosen at random
     */
    private record Plan(
            ExecutorView view, Map<Thread, ThreadSample> states, List<RunningTask> wanted, List<RunningTask> poll) {}

    private record Taken(ThreadSample sample, long nanoTime) {}

    private record Origin(long submitter, boolean mayBeAwaited) {}

    private final ThreadProbe probe;

    /** The stacks that the last round used, and that this one has. */
    private Map<Thread, Taken> earlier = Map.of();

    private Map<Thread, Taken> taken = Map.of();

    private long secondBegan = System.nanoTime();
    private int stacksThisSecond;

    Sampler(ThreadProbe probe) {
        this.probe = probe;
    }

    /** Replaces the timelines to which it has something to add. */
    void sample(Map<String, ExecutorView> views, Map<String, Timeline> timelines) {
        earlier = taken;
        taken = new HashMap<>();
        List<Plan> plans = new ArrayList<>();
        views.forEach((name, view) -> {
            Timeline timeline = Objects.requireNonNull(timelines.get(name));
            plans.add(plan(view, timeline, Diagnosis.wantsPoll(view, timeline)));
        });
        plans.removeIf(plan -> plan.wanted().isEmpty());
        Set<String> polled = new HashSet<>();
        for (int link = 0; link < Bottlenecks.LONGEST_CHAIN && !plans.isEmpty(); link++) {
            plans.stream()
                    .filter(plan -> !plan.poll().isEmpty())
                    .forEach(plan -> polled.add(plan.view().name()));
            takeStacks(plans, timelines, link == 0 ? MOST_STACKS - CHAIN_STACKS : MOST_STACKS);
            searchQueues(views, timelines);
            plans.clear();
            for (String name : awaitedExecutors(timelines)) {
                ExecutorView view = views.get(name);
                if (view != null && polled.add(name)) {
                    plans.add(plan(view, Objects.requireNonNull(timelines.get(name)), true));
                }
            }
        }
        earlier = Map.of();
    }

    private Plan plan(ExecutorView view, Timeline timeline, boolean polls) {
        Observation latest = timeline.latest();
        Map<Thread, ThreadSample> states = WaitGraph.isJammed(timeline) ? statesIfAllWait(latest) : Map.of();
        List<RunningTask> evidence =
                !states.isEmpty() || LateJobs.isLate(latest) ? latest.running() : StuckTasks.of(timeline);
        List<RunningTask> poll = new ArrayList<>(polls ? latest.running() : List.of());
        poll.removeIf(RunningTask::endless);
        Collections.shuffle(poll);
        Set<RunningTask> wanted = new LinkedHashSet<>(ofEveryName(evidence));
        wanted.addAll(first(POLL_STACKS, poll));
        return new Plan(view, states, first(ROUND_STACKS, List.copyOf(wanted)), first(POLL_STACKS, poll));
    }

    /** One busy worker that does not wait for a task rules out a deadlock, and then this is empty. */
    private Map<Thread, ThreadSample> statesIfAllWait(Observation latest) {
        Map<Thread, ThreadSample> states = new HashMap<>();
        int notWorkers = latest.running().size() - latest.snapshot().active();
        for (RunningTask task : latest.running()) {
            ThreadSample state = probe.state(task.thread());
            if (task.awaits() != null || state.isAwaiting() || state.blocker().future() != null) {
                states.put(task.thread(), state);
            } else if (--notWorkers < 0) {
                return Map.of();
            }
        }
        return states;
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

    /** The modest go first, and leave what they do not need to the others. */
    private void takeStacks(List<Plan> plans, Map<String, Timeline> timelines, int most) {
        plans.sort(Comparator.comparingInt(plan -> plan.wanted().size()));
        int left = plans.size();
        for (Plan plan : plans) {
            Timeline timeline = Objects.requireNonNull(timelines.get(plan.view().name()));
            int share = Math.max(1, (most - taken.size()) / left--);
            take(first(share, plan.wanted()), timeline.now().nanoTime());
            timelines.put(plan.view().name(), timeline.withLatest(withSamples(timeline, plan)));
        }
    }

    /** A task's last stack serves while it is fresh, or if no new one may be taken yet. */
    private void take(List<RunningTask> tasks, long now) {
        List<Thread> due = new ArrayList<>();
        for (RunningTask task : tasks) {
            if (taken.containsKey(task.thread())) {
                continue;
            }
            Taken last = earlier.get(task.thread());
            long age = last == null ? Long.MAX_VALUE : now - last.nanoTime();
            if (last != null && age < task.runNanos()) {
                taken.put(task.thread(), last);
            }
            if (age >= Math.min(STACK_LIFE, task.runNanos()) && mayTakeStack(now)) {
                due.add(task.thread());
            }
        }
        probe.stacks(due).forEach((thread, sample) -> taken.put(thread, new Taken(sample, now)));
    }

    private boolean mayTakeStack(long now) {
        if (now - secondBegan >= SECOND) {
            secondBegan = now;
            stacksThisSecond = 0;
        }
        return stacksThisSecond++ < MOST_STACKS;
    }

    /** On a watched executor the stacks also name the tasks, and show which threads are not busy after all. */
    private Observation withSamples(Timeline timeline, Plan plan) {
        Observation latest = timeline.latest();
        Map<Thread, ThreadSample> samples = new HashMap<>(plan.states());
        List<RunningTask> running = new ArrayList<>();
        for (RunningTask task : latest.running()) {
            Taken stack = taken.get(task.thread());
            boolean idle = (!plan.states().isEmpty() && !plan.states().containsKey(task.thread()))
                    || (stack != null && plan.view().isIdle(stack.sample().stack()));
            if (idle) {
                continue;
            }
            CallSite site = stack == null ? null : stack.sample().site();
            running.add(
                    site != null && timeline.isWatched()
                            ? TaskAges.task(site.task(), task.thread(), task.runNanos())
                            : task);
            if (stack != null) {
                samples.merge(task.thread(), stack.sample(), ThreadSample::at);
            }
        }
        List<ThreadSample> poll = plan.poll().stream()
                .map(task -> samples.get(task.thread()))
                .filter(sample -> sample != null && !sample.stack().isEmpty())
                .toList();
        int unparked = poll.isEmpty() || running.size() > MOST_COUNTED
                ? -1
                : running.size()
                        - ThreadProbe.countParked(
                                running.stream().map(RunningTask::thread).toList());
        return latest.with(running, new Samples(samples, poll, unparked, List.of(), List.of()));
    }

    /** Looks through the queues for the tasks that sampled threads wait for, where the engine does not know. */
    private static void searchQueues(Map<String, ExecutorView> views, Map<String, Timeline> timelines) {
        Set<Long> waiters = new HashSet<>();
        for (Timeline timeline : timelines.values()) {
            Map<Thread, ThreadSample> samples = timeline.latest().samples().byThread();
            for (RunningTask task : samples.isEmpty()
                    ? List.<RunningTask>of()
                    : timeline.latest().running()) {
                ThreadSample sample = samples.get(task.thread());
                if (task.awaits() == null && sample != null && sample.activity().mayAwaitTask()) {
                    waiters.add(ThreadProbe.id(task.thread()));
                }
            }
        }
        timelines.replaceAll((name, timeline) -> {
            if (waiters.isEmpty() || timeline.now().queued() == 0) {
                return timeline;
            }
            ExecutorView view = Objects.requireNonNull(views.get(name));
            Observation latest = timeline.latest();
            int depth = WaitGraph.isJammed(timeline) ? JAMMED_DEPTH : QUEUE_DEPTH;
            List<QueuedTask> queued = view.queuedTasks(depth, timeline.now().nanoTime());
            Samples samples = latest.samples().withQueue(children(queued, waiters), view.queuedFutures(QUEUE_DEPTH));
            return timeline.withLatest(latest.with(latest.running(), samples));
        });
    }

    /** For each waiter, the last task that it queued, and the last one that it may be waiting for. */
    private static List<QueuedTask> children(List<QueuedTask> queued, Set<Long> waiters) {
        Map<Origin, QueuedTask> newest = new LinkedHashMap<>();
        for (QueuedTask task : queued) {
            if (waiters.contains(task.submitterId())) {
                newest.merge(
                        new Origin(task.submitterId(), task.mayBeAwaited()),
                        task,
                        (one, other) -> one.waitNanos() <= other.waitNanos() ? one : other);
            }
        }
        return List.copyOf(newest.values());
    }

    private Set<String> awaitedExecutors(Map<String, Timeline> timelines) {
        WaitGraph graph = new WaitGraph(timelines);
        Set<String> awaited = new LinkedHashSet<>();
        taken.keySet()
                .forEach(thread -> graph.waitOf(thread)
                        .ifPresent(wait -> awaited.add(wait.awaited().pool())));
        return awaited;
    }
}
