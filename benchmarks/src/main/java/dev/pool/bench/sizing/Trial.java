package dev.pool.bench.sizing;

import dev.pool.bench.measure.Work;
import dev.pool.core.PoolExecutor;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.ThreadTarget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;

/** One measurement, in a JVM of its own: the pool is cold, and no other adaptive pool is near. */
public final class Trial {
    /** How many tasks are kept unfinished. Unlimited threads run them all at once. */
    static final int BACKLOG = 2000;

    static final int TINY_BACKLOG = 200_000;
    static final long SAMPLE_NANOS = 50_000_000;

    /** The arrivals of the paced trial keep so many threads busy on average. */
    static final int PACED_THREADS = 8;

    private static final double SECOND = 1e9;

    private final Figures figures = new Figures();
    private final List<Executor> executors = new ArrayList<>();
    private final LongAdder running = new LongAdder();
    private final LongAdder succeeded = new LongAdder();
    private final StringJoiner targets = new StringJoiner(" ");
    private final DoubleSummaryStatistics runningSeen = new DoubleSummaryStatistics();

    private volatile Runnable work;

    private Trial(Load load) throws IOException {
        work = load.open();
    }

    static List<String> steady(Load load, String entrant) {
        return List.of("steady", load.name(), entrant);
    }

    static List<String> change(Load from, Load to) {
        return List.of("change", from.name(), to.name());
    }

    static List<String> twoPools(Load load) {
        return List.of("two", load.name());
    }

    static List<String> paced() {
        return List.of("paced", Load.REMOTE.name());
    }

    /**
     * Measures, writes the figures and halts, since some loads would take minutes to drain.
     *
     * @param arguments one of the lists above
     */
    public static void main(String[] arguments) {
        int status = 1;
        try {
            Load load = Load.valueOf(arguments[1]);
            Trial trial = new Trial(load);
            switch (arguments[0]) {
                case "steady" -> trial.runSteady(load, arguments[2]);
                case "change" -> trial.runChange(Load.valueOf(arguments[2]));
                case "two" -> trial.runTwoPools();
                default -> trial.runPaced();
            }
            trial.figures.write(List.of(arguments));
            status = 0;
        } catch (IOException | RuntimeException e) {
            e.printStackTrace(System.err);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private void runSteady(Load load, String entrant) {
        feed(entrant, load == Load.TINY ? TINY_BACKLOG : BACKLOG);
        boolean cold = Entrant.searches(entrant);
        double half = (cold ? 6 : load == Load.SLOW ? 1 : 1.5) * load.timeScale();
        if (!cold) {
            rateOver(load == Load.SLOW ? 1 : 0.7);
        }
        double firstHalf = rateOver(half);
        Queue<Long> waits = new ConcurrentLinkedQueue<>();
        if (work instanceof Database database) {
            start(() -> {
                while (true) {
                    waits.add(database.unrelatedQuery());
                    Load.pause(10_000_000);
                }
            });
        }
        double secondHalf = finish(half);
        figures.put(Figures.RATE, (firstHalf + secondHalf) / 2);
        figures.put(
                Figures.WAIT_MILLIS,
                waits.stream().mapToLong(wait -> wait).average().orElse(Double.NaN) / 1e6);
    }

    private void runChange(Load to) throws IOException {
        Runnable next = to.open();
        feed(Entrant.ADAPTIVE, BACKLOG);
        rateOver(3);
        work = next;
        rateOver(6);
        finish(3);
    }

    private void runTwoPools() {
        feed(Entrant.ADAPTIVE, BACKLOG);
        feed(Entrant.ADAPTIVE, BACKLOG);
        double firstHalf = rateOver(6);
        figures.put(Figures.RATE, (firstHalf + finish(6)) / 2);
    }

    /** Random arrivals of the 20 ms load for 12 s, of which the first 2 are left out. */
    private void runPaced() {
        PoolExecutor pool = (PoolExecutor) Entrant.open(Entrant.ADAPTIVE);
        SplittableRandom random = new SplittableRandom(1);
        Queue<Long> waits = new ConcurrentLinkedQueue<>();
        DoubleSummaryStatistics threads = new DoubleSummaryStatistics();
        long start = System.nanoTime();
        for (long due = 0; due < 12 * SECOND; due += (long) (random.nextExponential() * 20e6 / PACED_THREADS)) {
            Work.parkUntil(start + due);
            long sent = System.nanoTime();
            boolean counts = due > 2 * SECOND;
            pool.execute(() -> {
                if (counts) {
                    waits.add(System.nanoTime() - sent);
                }
                work.run();
            });
            if (counts) {
                threads.accept(pool.getPoolSize());
            }
        }
        long[] sorted = waits.stream().mapToLong(wait -> wait).sorted().toArray();
        figures.put(Figures.WAIT_MILLIS, sorted[sorted.length * 99 / 100] / 1e6);
        figures.put(Figures.THREADS, threads.getAverage());
    }

    /** Opens an executor, and tops its unfinished tasks up every millisecond. */
    private void feed(String entrant, int backlog) {
        Executor executor = Entrant.open(entrant);
        executors.add(executor);
        LongAdder ended = new LongAdder();
        Runnable task = () -> {
            running.increment();
            try {
                work.run();
                succeeded.increment();
            } finally {
                running.decrement();
                ended.increment();
            }
        };
        start(() -> {
            for (long sent = 0; ; Load.pause(1_000_000)) {
                for (long most = ended.sum() + backlog; sent < most; sent++) {
                    executor.execute(task);
                }
            }
        });
    }

    /** A trial whose loop has died would measure nothing, so it fails. */
    private static void start(Runnable loop) {
        Thread thread = new Thread(loop);
        thread.setUncaughtExceptionHandler((dead, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
        thread.start();
    }

    private double finish(double seconds) {
        double before = runningSeen.getSum();
        long samples = runningSeen.getCount();
        double rate = rateOver(seconds);
        figures.put(Figures.RATE, rate);
        figures.put(Figures.RUNNING, (runningSeen.getSum() - before) / (runningSeen.getCount() - samples));
        figures.put(Figures.TARGETS, targets);
        return rate;
    }

    private double rateOver(double seconds) {
        long start = System.nanoTime();
        long before = succeeded.sum();
        for (long due = SAMPLE_NANOS; due <= Math.round(seconds * SECOND); due += SAMPLE_NANOS) {
            Work.parkUntil(start + due);
            runningSeen.accept(running.doubleValue());
            if (executors.get(0) instanceof PoolExecutor pool) {
                PoolSnapshot snapshot = pool.snapshot();
                ThreadTarget target = snapshot.target();
                targets.add(Integer.toString(target == null ? snapshot.threads() : target.threads()));
            }
        }
        return (succeeded.sum() - before) * SECOND / (System.nanoTime() - start);
    }
}
