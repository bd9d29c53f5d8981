package dev.pool.core.diagnosis;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.internal.threads.Activity;
import dev.pool.core.diagnosis.internal.threads.Frames;
import dev.pool.core.diagnosis.internal.threads.ThreadProbe;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Samples;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunState;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.RunningTask.Awaited;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.stats.ThreadTarget;
import dev.pool.core.stats.Timing;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A make-believe pool on four processors, which writes its own timeline a second at a time. Its threads never start. */
final class Model {
    static final long SECOND = 1_000_000_000L;

    private static final List<StackTraceElement> STACK = List.of(
            new StackTraceElement("java.util.concurrent.CompletableFuture", "join", "CompletableFuture.java", 1),
            new StackTraceElement("dev.pool.core.internal.task.TaskFuture", "join", "TaskFuture.java", 2),
            new StackTraceElement("com.example.Orders", "place", "Orders.java", 42));

    private record View(String name, String keyPrefix) implements ExecutorView {
        @Override
        public ExecutorSnapshot snapshot() {
            throw new AssertionError("Diagnosis reads only timelines");
        }
    }

    final List<Thread> workers = new ArrayList<>();
    Timeline timeline;

    ThreadTarget target;

    private PoolSettings settings;
    private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
    private final Map<Thread, Awaited> awaits = new HashMap<>();
    private final List<QueuedTask> children = new ArrayList<>();
    private Activity activity = Activity.SLEEPING;
    private RunState state = RunState.RUNNING;
    private boolean endless;
    private int idle;
    private int queued;
    private long now;
    private long submitted;
    private long lastStart;
    private long queuedSince;
    private double runNanos;

    Model(String name, int threads, UnaryOperator<PoolBuilder> change) {
        settings = change.apply(PoolExecutor.builder(name).coreSize(threads).queueCapacity(1000))
                .settings();
        for (int i = 0; i < threads; i++) {
            workers.add(new Thread(name + "-" + i));
        }
        observe();
    }

    static Model pool(int threads) {
        return pool(threads, builder -> builder);
    }

    static Model pool(int threads, UnaryOperator<PoolBuilder> change) {
        return new Model("a", threads, change);
    }

    static Map<String, List<Finding>> diagnose(Model... pools) {
        return diagnose(name -> "", pools);
    }

    static Map<String, List<Finding>> diagnose(UnaryOperator<String> keyPrefixes, Model... pools) {
        Map<String, Timeline> timelines = new LinkedHashMap<>();
        Map<String, ExecutorView> views = new LinkedHashMap<>();
        for (Model pool : pools) {
            views.put(pool.settings.name(), new View(pool.settings.name(), keyPrefixes.apply(pool.settings.name())));
            timelines.put(pool.settings.name(), pool.timeline);
        }
        return Diagnosis.of(views, timelines);
    }

    Model doing(Activity next) {
        activity = next;
        return this;
    }

    Model resize(int threads) {
        settings = settings.with(Map.of(Setting.CORE_SIZE, threads, Setting.MAX_SIZE, threads));
        while (workers.size() < threads) {
            workers.add(new Thread("late-" + workers.size()));
        }
        return this;
    }

    Model endless() {
        endless = true;
        return this;
    }

    Model withIdle(int threads) {
        idle = threads;
        return this;
    }

    Model shutDown() {
        state = RunState.SHUTDOWN;
        return this;
    }

    Model awaiting(int worker, Awaited awaited) {
        awaits.put(workers.get(worker), awaited);
        return this;
    }

    Model allAwaitingQueued(String pool, boolean timed) {
        workers.forEach(worker -> awaits.put(worker, new Awaited(pool, "child", null, timed)));
        return this;
    }

    Model holdingChildrenOf(Model parents, long waitNanos, boolean mayBeAwaited) {
        parents.workers.forEach(
                worker -> children.add(new QueuedTask("child", waitNanos, ThreadProbe.id(worker), mayBeAwaited)));
        return this;
    }

    /** Tasks come and end in this way at once. */
    Model end(int tasks, Outcome outcome) {
        submitted += tasks;
        outcomes.merge(outcome, (long) tasks, Long::sum);
        return this;
    }

    /** Tasks are queued, and nothing finishes. */
    Model stall(int seconds) {
        return run(1, 5, 0).run(seconds, 0, 0);
    }

    /** Each second so many arrive and up to so many finish. What the queue cannot hold is rejected. */
    Model run(int seconds, int arrive, int finish) {
        for (int second = 0; second < seconds; second++) {
            now += SECOND;
            int finished = Math.min(finish, queued + arrive);
            int rejected = Math.max(0, queued + arrive - finished - settings.queueCapacity());
            if (queued == 0) {
                queuedSince = now;
            }
            if (finished > 0) {
                runNanos += (double) (now - lastStart) * (workers.size() - idle);
                lastStart = now;
            }
            queued += arrive - finished - rejected;
            submitted += arrive - finished - rejected;
            end(finished, Outcome.SUCCEEDED).end(rejected, Outcome.REJECTED).observe();
        }
        return this;
    }

    private void observe() {
        long age = now - lastStart;
        List<RunningTask> running = new ArrayList<>();
        Map<Thread, ThreadSample> samples = new HashMap<>();
        for (Thread worker : workers.subList(idle, workers.size())) {
            running.add(
                    new RunningTask("parent", worker, age, 0, endless, RunningTask.Interrupt.NONE, awaits.get(worker)));
            samples.put(
                    worker,
                    new ThreadSample(
                            worker.getName(),
                            activity,
                            new ThreadSample.Blocker(0, false, null, null),
                            new Frames(List.of()).site(STACK),
                            STACK));
        }
        Map<Outcome, Long> counts = Map.copyOf(outcomes);
        Timing times = new Timing(counts.getOrDefault(Outcome.SUCCEEDED, 0L), runNanos, null);
        TaskStats stats = new TaskStats("parent", running.size(), queued, counts, times, times, age * running.size());
        PoolSnapshot snapshot = new PoolSnapshot(
                settings,
                state,
                now,
                workers.size(),
                workers.size(),
                queued,
                queued == 0 ? 0 : now - queuedSince,
                submitted,
                counts,
                times,
                times,
                running,
                List.of(stats),
                target);
        Samples sampled = new Samples(samples, List.copyOf(samples.values()), -1, List.copyOf(children), List.of());
        Observation seen =
                new Observation(ExecutorSnapshot.of(snapshot), running, null, now == 0 ? Samples.NONE : sampled, 4);
        timeline = timeline == null ? Timeline.of(seen) : timeline.then(seen);
    }
}
