package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.OpenPool;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Sample;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;

/** How late the worst of a burst of timeouts reaches a callback on its future. */
public final class Expiries {
    public static final Figure LATENESS = Figure.cost("worst lateness", "ms");

    private static final int BURST = 10_000;
    private static final Duration TIMEOUT = Duration.ofMillis(300);

    private Expiries() {}

    /** On virtual threads all tasks start, and pass their run timeout. Otherwise all wait behind stuck workers. */
    static Sample measure(Contestant contestant) throws Exception {
        boolean allStart = contestant == Contestant.BUILDER_VIRTUAL;
        CountDownLatch end = new CountDownLatch(1);
        try (OpenPool open = contestant.open(allStart ? BURST : Terms.WORKERS)) {
            PoolExecutor pool = (PoolExecutor) open.executor();
            try {
                for (int i = 0; !allStart && i < Terms.WORKERS; i++) {
                    var unused = pool.submit(() -> stuckUntil(end));
                }
                TaskOptions limit = allStart
                        ? TaskOptions.NONE.withRunTimeout(TIMEOUT)
                        : TaskOptions.NONE.withQueueTimeout(TIMEOUT);
                return new Sample().with(LATENESS, worstLateness(pool, limit, end) / 1e6);
            } finally {
                end.countDown();
            }
        }
    }

    /** A task's time runs from just before its submission, or from its first instruction if it has one. */
    private static long worstLateness(PoolExecutor pool, TaskOptions limit, CountDownLatch end) {
        long[] since = new long[BURST];
        @SuppressWarnings({"unchecked", "rawtypes"})
        CompletableFuture<Long>[] lateness = new CompletableFuture[BURST];
        for (int i = 0; i < BURST; i++) {
            int index = i;
            since[index] = System.nanoTime();
            lateness[index] = pool.submitCompletable(limit, () -> {
                        since[index] = System.nanoTime();
                        return stuckUntil(end);
                    })
                    .handle((result, failure) -> {
                        if (!(failure instanceof TimeoutException)) {
                            throw new IllegalStateException("A task did not time out.", failure);
                        }
                        return System.nanoTime() - since[index] - TIMEOUT.toNanos();
                    });
        }
        return Arrays.stream(lateness).mapToLong(CompletableFuture::join).max().orElseThrow();
    }

    private static boolean stuckUntil(CountDownLatch end) throws InterruptedException {
        end.await();
        return true;
    }
}
