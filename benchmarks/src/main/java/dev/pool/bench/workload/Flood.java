package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenPool;
import dev.pool.bench.contestant.Sender;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Crowd;
import dev.pool.bench.measure.Rate;
import dev.pool.bench.measure.Tally;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Producers that send tasks as fast as the pool runs them.
 *
 * <p>The back-pressure is the producer's own, so it is the same for bounded and unbounded pools: it sends a batch only
 * while fewer than two of its batches are open, and a batch's last task closes it. The clock stops when the tally shows
 * that every task ran.
 *
 * @param batch a multiple of 8, for the sake of {@link Terms#priority}
 * @param work what each task does besides being counted
 */
record Flood(int producers, int batch, Runnable work) {
    private static final int OPEN_BATCHES = 2;

    /** Tasks that do nothing else, in batches so long that a producer's wake-up is lost in them. */
    static Flood tiny(int producers) {
        return new Flood(producers, 4096, () -> {});
    }

    /** Opens a pool, lets one untimed batch start its threads, and floods it. */
    Rate on(Contestant contestant, int workers, Duration time) throws Exception {
        try (OpenPool pool = contestant.open(workers)) {
            new Flood(1, batch, work).run(pool.sender(), Duration.ZERO);
            return run(pool.sender(), time);
        }
    }

    Rate run(Sender sender, Duration time) throws Exception {
        Tally tally = new Tally();
        Runnable task = () -> {
            work.run();
            tally.count();
        };
        Rate sent = Crowd.run(producers, time, () -> new Producer(sender, task, batch));
        long drainStart = System.nanoTime();
        tally.await(sent.count());
        return new Rate(sent.count(), sent.nanos() + System.nanoTime() - drainStart);
    }

    private static final class Producer implements Crowd.Step {
        private final Semaphore room = new Semaphore(OPEN_BATCHES);
        private final Sender sender;
        private final Runnable task;
        private final Runnable lastTask;
        private final int batch;
        private int sent;

        Producer(Sender sender, Runnable task, int batch) {
            this.sender = sender;
            this.task = task;
            this.batch = batch;
            this.lastTask = () -> {
                task.run();
                room.release();
            };
        }

        @Override
        public int take() throws InterruptedException {
            room.acquire();
            int first = sent;
            for (int i = 0; i < batch - 1; i++) {
                sender.send(first + i, task);
            }
            sender.send(first + batch - 1, lastTask);
            sent = first + batch;
            return batch;
        }
    }
}
