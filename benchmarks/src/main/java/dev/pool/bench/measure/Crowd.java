package dev.pool.bench.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;

/** Threads that start together and repeat a step until the time is up. The calling thread is one of them. */
public final class Crowd {
    /** Long enough that reading the clock between steps costs nothing. */
    public interface Step {
        /** Returns how many operations it did. */
        int take() throws Exception;
    }

    private Crowd() {}

    /** Each thread gets a step of its own, and takes it at least once. */
    public static Rate run(int threads, Duration time, Supplier<Step> steps) throws Exception {
        Phaser gate = new Phaser(threads);
        CompletableFuture<Long> deadline = new CompletableFuture<>();
        List<Future<Long>> others = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            FutureTask<Long> member = new FutureTask<>(() -> {
                gate.arrive();
                return repeat(steps.get(), deadline.get());
            });
            others.add(member);
            new Thread(member, "submitter-" + i).start();
        }
        gate.arriveAndAwaitAdvance();
        long start = System.nanoTime();
        deadline.complete(start + time.toNanos());
        long count = repeat(steps.get(), deadline.get());
        for (Future<Long> other : others) {
            count += other.get();
        }
        return new Rate(count, System.nanoTime() - start);
    }

    private static long repeat(Step step, long deadline) throws Exception {
        long count = 0;
        do {
            count += step.take();
        } while (System.nanoTime() - deadline < 0);
        return count;
    }
}
