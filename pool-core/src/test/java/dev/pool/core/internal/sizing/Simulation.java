package dev.pool.core.internal.sizing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Pools and what their tasks use, event by event in simulated time.
 *
 * <p>There is noise beyond the tasks' own: the machine's speed changes by about 3% every 100 ms, and ticks come up to
 * a fifth late. To stay cheap, quick tasks of a backed-up pool are simulated in batches of about 10 ms.
 */
final class Simulation {
    static final int MAX = 256;

    private static final double BATCH_NANOS = 10e6;
    private static final double[] NORMAL = DoubleStream.generate(new SplittableRandom(0)::nextGaussian)
            .limit(1 << 16)
            .toArray();

    private final SplittableRandom random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final List<Pool> pools = new ArrayList<>();
    private double now;
    private double slowness = 1;
    private double slownessUntil;

    Simulation(SplittableRandom random) {
        this.random = random;
    }

    double now() {
        return now;
    }

    void runFor(double nanos) {
        double end = now + nanos;
        while (!events.isEmpty() && events.peek().at <= end) {
            Event event = events.remove();
            now = event.at;
            if (now > slownessUntil) {
                slowness = 1 + 0.03 * normal();
                slownessUntil = now + 100e6;
            }
            event.happen();
        }
        now = end;
    }

    private double normal() {
        return NORMAL[random.nextInt() & (NORMAL.length - 1)];
    }

    private abstract class Event implements Comparable<Event> {
        private double at;

        abstract void happen();

        void after(double nanos) {
            at = now + nanos;
            events.add(this);
        }

        @Override
        public int compareTo(Event other) {
            return Double.compare(at, other.at);
        }
    }

    /** What the tasks of one load share. */
    static final class Resource {
        private final Load load;
        private final Queue<Task> waiting = new ArrayDeque<>();
        private int calls;
        private int held;

        Resource(Load load) {
            this.load = load;
        }
    }

    private final class Task extends Event {
        private final Pool pool;
        private final Resource resource;
        private final Load load;
        private final double started = now;
        private final int batch;
        private final double length;
        private boolean holds;
        private boolean excused;
        private int index;

        Task(Pool pool) {
            this.pool = pool;
            resource = pool.resource;
            load = resource.load;
            batch = pool.arrivals == null
                    ? (int) Math.max(1, BATCH_NANOS / Math.max(load.nanos(), load.waitNanos(resource.calls)))
                    : 1;
            double sigma =
                    batch == 1 ? load.sigma() : Math.sqrt(Math.log1p(Math.expm1(load.sigma() * load.sigma()) / batch));
            length = batch * Math.exp(sigma * normal() - sigma * sigma / 2);
        }

        void start() {
            resource.calls++;
            if (load.heldShare() == 1) {
                acquire();
            } else {
                after(load.waitNanos(resource.calls) * length * slowness);
            }
        }

        private void acquire() {
            if (resource.held == load.servers()) {
                resource.waiting.add(this);
                return;
            }
            resource.held++;
            holds = true;
            after(load.nanos() * load.heldShare() * length * slowness);
        }

        @Override
        void happen() {
            if (holds) {
                resource.held--;
                if (!resource.waiting.isEmpty()) {
                    resource.waiting.remove().acquire();
                }
            } else if (load.heldShare() > 0) {
                acquire();
                return;
            }
            resource.calls--;
            pool.ended(this);
        }
    }

    /** A pool whose queue never empties, unless it is given {@link #arrive arrivals}. Its event is the tick. */
    final class Pool extends Event {
        private final List<Task> running = new ArrayList<>();
        private Controller controller = Controller.start(0);
        private Resource resource;
        private @Nullable Queue<Double> arrivals;
        private int fixedSize;
        private int excused;
        private double lastTick = now;
        private long ended;
        private double runNanos;
        private double processorUse;

        private int threads;
        private double since;
        private double work;
        private double runningNanos;
        private double threadNanos;
        private final List<Double> waits = new ArrayList<>();

        Pool(Resource resource) {
            this.resource = resource;
            pools.add(this);
            after(0);
        }

        Pool fixedAt(int size) {
            fixedSize = size;
            return this;
        }

        /** Sends tasks at random, at a rate that keeps so many threads busy on average. */
        Pool arrive(double busy) {
            Queue<Double> queue = new ArrayDeque<>();
            arrivals = queue;
            new Event() {
                @Override
                void happen() {
                    queue.add(now);
                    fill();
                    after(random.nextExponential() * resource.load.nanos() / busy);
                }
            }.after(0);
            return this;
        }

        void changeTo(Resource other) {
            resource = other;
        }

        private int limit() {
            return fixedSize > 0 ? fixedSize : Math.min(MAX, controller.keep() + excused);
        }

        private boolean backedUp() {
            return arrivals == null || !arrivals.isEmpty();
        }

        private void fill() {
            while (running.size() < limit() && backedUp()) {
                if (arrivals != null) {
                    waits.add(now - arrivals.remove());
                }
                Task task = new Task(this);
                task.index = running.size();
                running.add(task);
                task.start();
            }
            threads = Math.max(running.size(), Math.min(threads, limit()));
        }

        private void ended(Task task) {
            Task last = running.remove(running.size() - 1);
            if (last.index != task.index) {
                last.index = task.index;
                running.set(last.index, last);
            }
            excused -= task.excused ? 1 : 0;
            ended += task.batch;
            runNanos += now - task.started;
            if (task.load.equals(resource.load)) {
                work += task.length;
            }
            fill();
        }

        @Override
        void happen() {
            double nanos = now - lastTick;
            lastTick = now;
            runningNanos += running.size() * nanos;
            threadNanos += threads * nanos;
            Load load = resource.load;
            double use = load.usesProcessors() ? (double) resource.held / load.servers() : 0;
            processorUse += (use - processorUse) * Math.min(1, nanos / 100e6);
            controller = controller.next(new Reading(
                    (long) nanos,
                    ended,
                    0,
                    runNanos,
                    running.size() - excused,
                    medianAge(),
                    backedUp(),
                    processorUse > 0.97,
                    rivals(),
                    1,
                    MAX));
            if (controller.excuse() > 0) {
                running.stream()
                        .filter(task -> !task.excused)
                        .sorted((one, other) -> Double.compare(one.started, other.started))
                        .limit(controller.excuse())
                        .forEach(task -> task.excused = true);
                excused += controller.excuse();
            }
            ended = 0;
            runNanos = 0;
            fill();
            after(controller.tickNanos() * (1 + random.nextDouble() / 5));
        }

        /** Of nine tasks at most, which is noisier than a real pool's. */
        private long medianAge() {
            double[] ages = new double[9];
            int count = 0;
            for (int i = 0; i < running.size(); i += running.size() / ages.length + 1) {
                Task task = running.get(i);
                if (!task.excused) {
                    ages[count++] = (now - task.started) / task.batch;
                }
            }
            Arrays.sort(ages, 0, count);
            return (long) ages[count / 2];
        }

        private int rivals() {
            int rivals = 0;
            for (Pool other : pools) {
                rivals += other.controller.isRival() ? 1 : 0;
            }
            return rivals - (controller.isRival() ? 1 : 0);
        }

        /** Forgets the figures below. */
        void startCounting() {
            since = now;
            work = 0;
            runningNanos = 0;
            threadNanos = 0;
            waits.clear();
        }

        /** The work done, as a share of what the best fixed size could do. */
        double score() {
            return work / (now - since) / resource.load.capacity(MAX);
        }

        double meanRunning() {
            return runningNanos / (now - since);
        }

        double meanThreads() {
            return threadNanos / (now - since);
        }

        double p99WaitNanos() {
            double[] sorted = waits.stream().mapToDouble(wait -> wait).sorted().toArray();
            return sorted[sorted.length * 99 / 100];
        }

        Controller controller() {
            return controller;
        }
    }
}
