package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenPool;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Usage;
import dev.pool.bench.measure.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a pool costs besides time. */
public final class Footprint {
    public static final Figure IDLE = Figure.cost("idle CPU", "µs/s");
    public static final Figure ALLOCATION = Figure.cost("allocation per task", "B");
    public static final Figure EMPTY = Figure.cost("heap with 8 workers", "KB");
    public static final Figure THOUSAND = Figure.cost("heap with 1,000 workers", "MB");

    private static final Duration SETTLING = Duration.ofMillis(100);
    private static final int POOLS_AVERAGED = 16;

    private Footprint() {}

    static Sample measure(Contestant contestant, Duration time) throws Exception {
        Sample sample = new Sample();
        try (OpenPool pool = contestant.open(Terms.WORKERS)) {
            Throughput.occupy(pool.executor(), Terms.WORKERS);
            long before = Usage.allocated();
            long tasks = Flood.tiny(1).run(pool.sender(), time.dividedBy(2)).count();
            sample.with(ALLOCATION, (double) (Usage.allocated() - before) / tasks);
            sample.with(IDLE, idleMicrosPerSecond(time.dividedBy(2)));
        }
        return sample.with(EMPTY, heapOfEach(contestant, POOLS_AVERAGED, Terms.WORKERS) / 1024)
                .with(THOUSAND, heapOfEach(contestant, 1, 1000) / 1024 / 1024);
    }

    private static double idleMicrosPerSecond(Duration time) {
        Work.parkUntil(System.nanoTime() + SETTLING.toNanos());
        long before = Usage.cpuOfStartedThreads();
        Work.parkUntil(System.nanoTime() + time.toNanos());
        return (Usage.cpuOfStartedThreads() - before) * 1e6 / time.toNanos();
    }

    /** Every worker has run a task, so whatever it allocates on first use is counted, and so is its thread object. */
    private static double heapOfEach(Contestant contestant, int count, int workers) throws Exception {
        List<OpenPool> pools = new ArrayList<>();
        long before = Usage.liveHeap();
        for (int i = 0; i < count; i++) {
            OpenPool pool = contestant.open(workers);
            pools.add(pool);
            Throughput.occupy(pool.executor(), workers);
        }
        long held = Usage.liveHeap() - before;
        for (OpenPool pool : pools) {
            pool.close();
        }
        return (double) held / count;
    }
}
