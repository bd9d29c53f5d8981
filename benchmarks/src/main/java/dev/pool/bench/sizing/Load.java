package dev.pool.bench.sizing;

import dev.pool.bench.measure.Work;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** What the tasks do, and the fixed sizes among which the best lies. */
enum Load {
    COMPUTES("Computes for about 1 ms", true, 2, 4),
    REMOTE("Waits 20 ms", false, 256),
    MIX("Computes for about 1 ms, waits 9 ms", true, 24, 32),
    LOCK("Waits 4 ms, half of it under one lock", false, 2, 4),
    PERMITS("Holds one of 10 permits for 10 ms", false, 10, 16),
    COLLAPSES("Waits 10 ms × (1 + (calls / 16)²)", false, 16, 24),
    POSTGRES("A 5 ms query on PostgreSQL, HikariCP of 10", true, 10, 16),
    HTTP("A 50 ms call to an HTTP server of 48 threads", false, 48),
    QUICK("Holds one of 4 permits for 100 µs", true, 4, 6),
    TAIL("Waits 20 ms on average, with a heavy tail", false, 256),
    SLOW("Holds one of 24 permits for 2 s", false, 24),
    TINY("Does nothing", true, 1, 2, 4);

    /** Those between which the load changes suddenly. */
    static final List<Load> CHANGING = List.of(COMPUTES, REMOTE, LOCK, PERMITS, COLLAPSES);

    /** Those on which every entrant is measured. */
    static final List<Load> COMPARED = List.of(COMPUTES, REMOTE, MIX, LOCK, PERMITS, COLLAPSES, POSTGRES, HTTP);

    private static final long MS = 1_000_000;
    private static final int STEPS_IN_A_MILLISECOND = 500_000;
    private static final int WARM_UP_TASKS = 100;
    private static final double TAIL_SIGMA = 1.4;

    @SuppressWarnings("UnusedVariable") // Written so that the computing cannot be optimised away.
    private static volatile long sink;

    final String title;

    /** Whether it needs the processors to itself. The others only wait, and are measured side by side. */
    final boolean needsProcessors;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<Integer> goodSizes;

    Load(String title, boolean needsProcessors, Integer... goodSizes) {
        this.title = title;
        this.needsProcessors = needsProcessors;
        this.goodSizes = List.of(goodSizes);
    }

    /** How many times longer than usual it is measured for. */
    int timeScale() {
        return this == SLOW ? 10 : 1;
    }

    /** Sets up what the tasks share, and returns the task. */
    Runnable open() throws IOException {
        for (int i = 0; (this == COMPUTES || this == MIX) && i < WARM_UP_TASKS; i++) {
            compute(); // A cold pool is to be measured, and not a cold compiler.
        }
        return switch (this) {
            case COMPUTES -> Load::compute;
            case REMOTE -> () -> pause(20 * MS);
            case MIX ->
                () -> {
                    compute();
                    pause(9 * MS);
                };
            case LOCK -> {
                Runnable locked = holding(1, 2 * MS);
                yield () -> {
                    pause(2 * MS);
                    locked.run();
                };
            }
            case PERMITS -> holding(10, 10 * MS);
            case COLLAPSES -> collapsing();
            case POSTGRES -> new Database();
            case HTTP -> new HttpService();
            case QUICK -> holding(4, MS / 10);
            case TAIL ->
                () -> {
                    double normal = ThreadLocalRandom.current().nextGaussian();
                    pause((long) (20 * MS * Math.exp(TAIL_SIGMA * (normal - TAIL_SIGMA / 2))));
                };
            case SLOW -> holding(24, 2000 * MS);
            case TINY -> () -> {};
        };
    }

    /** A set amount of work. Spinning until a time would get cheaper as threads were preempted. */
    private static void compute() {
        long bits = System.nanoTime() | 1;
        for (int step = 0; step < STEPS_IN_A_MILLISECOND; step++) {
            bits ^= bits << 13;
            bits ^= bits >>> 7;
            bits ^= bits << 17;
        }
        sink = bits;
    }

    private static Runnable holding(int permits, long nanos) {
        Semaphore resource = new Semaphore(permits, true);
        return () -> {
            resource.acquireUninterruptibly();
            pause(nanos);
            resource.release();
        };
    }

    private static Runnable collapsing() {
        AtomicInteger calls = new AtomicInteger();
        return () -> {
            double crowd = calls.incrementAndGet() / 16.0;
            pause((long) (10 * MS * (1 + crowd * crowd)));
            calls.decrementAndGet();
        };
    }

    static void pause(long nanos) {
        Work.parkUntil(System.nanoTime() + nanos);
    }
}
