package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenPool;
import dev.pool.bench.contestant.Sender;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Numbers;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Tally;
import dev.pool.bench.measure.Usage;
import dev.pool.bench.measure.Work;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The workloads in which tasks arrive on a schedule, well below what the pool can take. */
public final class Paced {
    public static final Figure CPU = Figure.cost("CPU per task", "µs");
    public static final Figure P50 = Figure.cost("start delay, p50", "µs");
    public static final Figure P99 = Figure.cost("start delay, p99", "µs");

    private static final int LIGHT_RATE = 10_000;
    private static final int TASK_MICROS = 100;
    private static final int SLOW_KEY = 0;
    private static final int SLOW_EVERY = 20;

    private Paced() {}

    /** Counts the pool's threads and the submitter's time inside {@code execute}, but not its pacing. */
    static Sample lightLoad(Contestant contestant, Duration time) throws Exception {
        try (OpenPool pool = open(contestant)) {
            int tasks = count(LIGHT_RATE, time);
            Tally tally = new Tally();
            Runnable task = tally::count;
            long spent = -Usage.cpuOfStartedThreads();
            long start = System.nanoTime();
            for (int i = 0; i < tasks; i++) {
                Work.parkUntil(start + i * 1_000_000_000L / LIGHT_RATE);
                spent -= Usage.cpuOfThisThread();
                pool.sender().send(i, task);
                spent += Usage.cpuOfThisThread();
            }
            tally.await(tasks);
            spent += Usage.cpuOfStartedThreads();
            return new Sample().with(CPU, spent / 1e3 / tasks);
        }
    }

    /** Tasks of 100 µs that need half of the machine's processor time. */
    static Sample halfLoad(Contestant contestant, Duration time) throws Exception {
        int perSecond = Runtime.getRuntime().availableProcessors() * 1_000_000 / TASK_MICROS / 2;
        try (OpenPool pool = open(contestant)) {
            return delays(pool.sender(), perSecond, time, Work.computing(TASK_MICROS));
        }
    }

    /** The delays of tiny tasks, while one other key is kept about half busy with tasks that block for 1 ms. */
    static Sample slowKey(Contestant contestant, Duration time) throws Exception {
        try (OpenPool pool = open(contestant)) {
            Runnable slow = Work.blocking(1);
            Sender mixed = (number, task) -> {
                if (number % SLOW_EVERY == 0) {
                    pool.sender().send(SLOW_KEY, slow);
                }
                pool.sender().send(Terms.key(number) == SLOW_KEY ? number + 1 : number, task);
            };
            return delays(mixed, LIGHT_RATE, time, () -> {});
        }
    }

    /** Arrivals are a Poisson process, the same one for every contestant. A delay begins just before the send. */
    private static Sample delays(Sender sender, int perSecond, Duration time, Runnable work) {
        double[] micros = new double[count(perSecond, time)];
        SplittableRandom random = new SplittableRandom(1);
        Tally tally = new Tally();
        long due = System.nanoTime();
        for (int i = 0; i < micros.length; i++) {
            due += (long) (random.nextExponential() * 1e9 / perSecond);
            Work.parkUntil(due);
            int index = i;
            long sent = System.nanoTime();
            sender.send(i, () -> {
                micros[index] = (System.nanoTime() - sent) / 1e3;
                work.run();
                tally.count();
            });
        }
        tally.await(micros.length);
        Arrays.sort(micros);
        return new Sample().with(P50, Numbers.percentile(micros, 0.5)).with(P99, Numbers.percentile(micros, 0.99));
    }

    private static OpenPool open(Contestant contestant) throws ReflectiveOperationException {
        OpenPool pool = contestant.open(Terms.WORKERS);
        Throughput.occupy(pool.executor(), Terms.WORKERS);
        return pool;
    }

    private static int count(int perSecond, Duration time) {
        return (int) Math.max(1, perSecond * time.toMillis() / 1000);
    }
}
