package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Work;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Three other workloads again, while two busy threads for each processor compete with the pool. */
final class Oversubscribed {
    private Oversubscribed() {}

    static Sample measure(Contestant contestant, Duration time) throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        List<Thread> rivals = Stream.generate(() -> new Thread(() -> burn(over), "rival"))
                .limit(2L * Runtime.getRuntime().availableProcessors())
                .toList();
        rivals.forEach(Thread::start);
        try {
            Duration each = time.dividedBy(3);
            Sample sample = Throughput.flood(contestant, each);
            sample.values().putAll(Throughput.roundTrips(contestant, 1, each).values());
            sample.values().putAll(Paced.halfLoad(contestant, each).values());
            return sample;
        } finally {
            over.set(true);
            for (Thread rival : rivals) {
                rival.join();
            }
        }
    }

    private static void burn(AtomicBoolean over) {
        Runnable work = Work.computing(100);
        while (!over.get()) {
            work.run();
        }
    }
}
