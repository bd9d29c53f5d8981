package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenPool;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Crowd;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Rate;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Tally;
import dev.pool.bench.measure.Work;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.infra.Blackhole;

/** The workloads that count how much a pool gets done. */
public final class Throughput {
    public static final Figure MEAN = Figure.rate("geometric mean", "M/s");
    public static final Figure TASKS = Figure.rate("tasks", "M/s");
    public static final Figure CALLS = Figure.rate("calls", "k/s");
    public static final Figure SLOW_TASKS = Figure.rate("tasks", "k/s");
    public static final Figure MEETING = Figure.rate("waiting for each other", "k/s");
    public static final Figure SLEEPING = Figure.rate("sleeping 50 ms", "k/s");

    private static final int CALLS_PER_STEP = 16;
    private static final int WAVE = 10_000;

    private Throughput() {}

    static Sample floods(Contestant contestant, Duration time) throws Exception {
        int[] producerCounts = {1, 4, 16};
        int[] workerCounts = {2, 8, 64};
        int shapes = producerCounts.length * workerCounts.length;
        Sample sample = new Sample();
        double logs = 0;
        for (int producers : producerCounts) {
            for (int workers : workerCounts) {
                double rate = Flood.tiny(producers)
                                .on(contestant, workers, time.dividedBy(shapes))
                                .perSecond()
                        / 1e6;
                sample.with(Figure.rate(producers + " on " + workers, "M/s"), rate);
                logs += Math.log(rate);
            }
        }
        return sample.with(MEAN, Math.exp(logs / shapes));
    }

    static Sample flood(Contestant contestant, Duration time) throws Exception {
        return new Sample()
                .with(TASKS, Flood.tiny(4).on(contestant, Terms.WORKERS, time).perSecond() / 1e6);
    }

    static Sample computing(Contestant contestant, Duration time) throws Exception {
        Rate rate = new Flood(4, 256, Work.computing(10)).on(contestant, Terms.WORKERS, time);
        return new Sample().with(SLOW_TASKS, rate.perSecond() / 1e3);
    }

    static Sample blocking(Contestant contestant, Duration time) throws Exception {
        Rate rate = new Flood(4, 512, Work.blocking(1)).on(contestant, 200, time);
        return new Sample().with(SLOW_TASKS, rate.perSecond() / 1e3);
    }

    static Sample roundTrips(Contestant contestant, int callers, Duration time) throws Exception {
        return calls(contestant, callers, time, executor -> {
            for (int i = 0; i < CALLS_PER_STEP; i++) {
                int question = i;
                expect(question, executor.submit(() -> question).get());
            }
            return CALLS_PER_STEP;
        });
    }

    static Sample invokeAll(Contestant contestant, Duration time) throws Exception {
        List<Callable<Integer>> tasks = IntStream.range(0, 16)
                .<Callable<Integer>>mapToObj(index -> () -> {
                    Blackhole.consumeCPU(100);
                    return index;
                })
                .toList();
        return calls(contestant, 1, time, executor -> {
            List<Future<Integer>> answers = executor.invokeAll(tasks);
            for (int i = 0; i < tasks.size(); i++) {
                expect(i, answers.get(i).get());
            }
            return 1;
        });
    }

    /** Waves of 10,000 tasks. Those that wait for each other can end only if all are blocked at once. */
    static Sample waves(Contestant contestant, Duration time) throws Exception {
        try (OpenPool pool = contestant.open(WAVE)) {
            return new Sample()
                    .with(MEETING, waves(pool, time.dividedBy(2), Throughput::meeting))
                    .with(SLEEPING, waves(pool, time.dividedBy(2), () -> Work.blocking(50)));
        }
    }

    static void expect(int expected, int answer) {
        if (answer != expected) {
            throw new IllegalStateException("A task answered " + answer + " in place of " + expected + ".");
        }
    }

    /** Gives each of that many workers one task, all at the same time, and waits for them. */
    static void occupy(Executor executor, int workers) {
        Phaser all = new Phaser(workers);
        wave(executor, workers, all::arriveAndAwaitAdvance);
    }

    private static double waves(OpenPool pool, Duration time, Supplier<Runnable> work) throws Exception {
        return Crowd.run(1, time, () -> () -> wave(pool.executor(), WAVE, work.get()))
                        .perSecond()
                / 1e3;
    }

    private static int wave(Executor executor, int tasks, Runnable work) {
        Tally tally = new Tally();
        Runnable task = () -> {
            work.run();
            tally.count();
        };
        for (int i = 0; i < tasks; i++) {
            executor.execute(task);
        }
        tally.await(tasks);
        return tasks;
    }

    private static Runnable meeting() {
        Phaser all = new Phaser(WAVE);
        return all::arriveAndAwaitAdvance;
    }

    private static Sample calls(Contestant contestant, int callers, Duration time, Call call) throws Exception {
        try (OpenPool pool = contestant.open(Terms.WORKERS)) {
            ExecutorService executor = pool.executor();
            occupy(executor, Terms.WORKERS);
            return new Sample()
                    .with(
                            CALLS,
                            Crowd.run(callers, time, () -> () -> call.make(executor))
                                            .perSecond()
                                    / 1e3);
        }
    }

    private interface Call {
        int make(ExecutorService executor) throws Exception;
    }
}
