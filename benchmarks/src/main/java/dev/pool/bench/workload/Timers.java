package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenTimer;
import dev.pool.bench.measure.Crowd;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Numbers;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Tally;
import dev.pool.bench.measure.Usage;
import dev.pool.bench.measure.Work;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The workloads of schedulers. */
public final class Timers {
    public static final Figure ONE_THREAD = Figure.rate("1 thread", "M/s");
    public static final Figure FOUR_THREADS = Figure.rate("4 threads", "M/s");
    static final Figure FEW = Figure.cost("set and cancel among 10,000", "ns");
    static final Figure MANY = Figure.cost("among a million", "ns");
    public static final Figure GROWTH = Figure.cost("a million over 10,000", "times");
    public static final Figure HEAP = Figure.cost("heap of a pending timer", "B");
    static final Figure P50 = Figure.cost("lateness, p50", "µs");
    public static final Figure P99 = Figure.cost("lateness, p99", "µs");
    static final Figure CPU = Figure.cost("CPU per firing", "µs");

    private static final int WORKERS = 2;
    private static final int PENDING = 50_000;
    private static final int MILLION = 1_000_000;
    private static final int FIRINGS_PER_SECOND = 100_000;
    private static final long SECOND = 1_000_000_000;

    /** One thread's timers, due in 30 to 60 s. A step cancels the oldest and sets as many, as timeouts that are met do. */
    private static final class Pending implements Crowd.Step {
        private static final int STEP = 1_000;

        @SuppressWarnings("UnnecessaryLambda") // One object for all timers, so that none is counted in their heap.
        private static final OpenTimer.Action NOTHING = () -> {};

        private final SplittableRandom random = new SplittableRandom(1);
        private final Queue<Object> timers;
        private final OpenTimer timer;

        Pending(OpenTimer timer, int count) {
            this.timer = timer;
            this.timers = new ArrayDeque<>(count);
        }

        Pending fill(int count) {
            for (int i = 0; i < count; i++) {
                set();
            }
            return this;
        }

        private void set() {
            timers.add(timer.set(NOTHING, 30 * SECOND + (random.nextLong() >>> 34) * 28));
        }

        @Override
        public int take() {
            for (int i = 0; i < STEP; i++) {
                if (!timer.cancel(timers.remove())) {
                    throw new IllegalStateException("A timer was no longer pending.");
                }
                set();
            }
            return STEP;
        }
    }

    private Timers() {}

    static Sample churn(Contestant contestant, Duration time) throws Exception {
        return new Sample()
                .with(ONE_THREAD, churn(contestant, 1, PENDING, time.dividedBy(2)) / 1e6)
                .with(FOUR_THREADS, churn(contestant, 4, PENDING, time.dividedBy(2)) / 1e6);
    }

    @SuppressWarnings("ReachabilityFenceUsage") // After a failure there is nothing to measure.
    static Sample scale(Contestant contestant, Duration time) throws Exception {
        double few = 1e9 / churn(contestant, 1, 10_000, time.dividedBy(3));
        double many = 1e9 / churn(contestant, 1, MILLION, time.multipliedBy(2).dividedBy(3));
        Sample sample = new Sample().with(FEW, few).with(MANY, many).with(GROWTH, many / few);
        try (OpenTimer timer = OpenTimer.of(contestant, WORKERS)) {
            Pending pending = new Pending(timer, MILLION);
            long before = Usage.liveHeap();
            pending.fill(MILLION);
            Work.parkUntil(System.nanoTime() + SECOND * 3 / 2); // Until each has been filed for good.
            sample.with(HEAP, (double) (Usage.liveHeap() - before) / MILLION);
            Reference.reachabilityFence(pending);
        }
        return sample;
    }

    /** Pairs of a set and a cancel, in a second. */
    private static double churn(Contestant contestant, int threads, int pending, Duration time) throws Exception {
        try (OpenTimer timer = OpenTimer.of(contestant, WORKERS)) {
            Queue<Pending> filled = new ConcurrentLinkedQueue<>();
            for (int i = 0; i < threads; i++) {
                filled.add(new Pending(timer, pending).fill(pending));
            }
            return Crowd.run(threads, time, filled::remove).perSecond();
        }
    }

    /** All are set in advance, for the times of a Poisson process, so that only firing is measured. */
    static Sample lateness(Contestant contestant, Duration time) throws Exception {
        double[] micros = new double[(int) (FIRINGS_PER_SECOND * time.toMillis() / 1000)];
        SplittableRandom random = new SplittableRandom(1);
        Tally tally = new Tally();
        long spent;
        try (OpenTimer timer = OpenTimer.of(contestant, WORKERS)) {
            long next = System.nanoTime() + SECOND / 10 + time.toNanos() / 10;
            for (int i = 0; i < micros.length; i++) {
                next += (long) (random.nextExponential() * SECOND / FIRINGS_PER_SECOND);
                int index = i;
                long due = next;
                OpenTimer.Action note = () -> {
                    micros[index] = (System.nanoTime() - due) / 1e3;
                    tally.count();
                };
                timer.set(note, due - System.nanoTime());
            }
            spent = -Usage.cpuOfStartedThreads();
            Work.parkUntil(next);
            tally.await(micros.length);
            spent += Usage.cpuOfStartedThreads();
        }
        Arrays.sort(micros);
        return new Sample()
                .with(P50, Numbers.percentile(micros, 0.5))
                .with(P99, Numbers.percentile(micros, 0.99))
                .with(CPU, spent / 1e3 / micros.length);
    }
}
