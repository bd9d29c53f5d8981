package dev.pool.bench.contestant;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.TaskQueue;
import dev.pool.core.settings.QueueType;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Pool, in each of the ways that the table measures it. */
final class Ours {
    private static final Duration NEVER_REACHED = Duration.ofSeconds(30);

    private Ours() {}

    static OpenPool onTaskQueue(int workers) {
        return constructed(workers, new TaskQueue<>(Terms.CAPACITY));
    }

    static OpenPool onLinkedQueue(int workers) {
        return constructed(workers, new LinkedBlockingQueue<>(Terms.CAPACITY));
    }

    static OpenPool built(int workers) {
        return OpenPool.of(builder(workers).build());
    }

    static OpenPool withLargestQueue(int workers) {
        return OpenPool.of(builder(workers).queueCapacity(Integer.MAX_VALUE).build());
    }

    static OpenPool withPoolTimeouts(int workers) {
        return OpenPool.of(builder(workers)
                .queueTimeout(NEVER_REACHED)
                .runTimeout(NEVER_REACHED)
                .build());
    }

    static OpenPool withTaskTimeouts(int workers) {
        PoolExecutor pool = builder(workers).build();
        TaskOptions limits = TaskOptions.NONE.withQueueTimeout(NEVER_REACHED).withRunTimeout(NEVER_REACHED);
        return new OpenPool(pool, (number, task) -> pool.execute(limits, task));
    }

    static OpenPool keyed(int workers) {
        PoolExecutor pool = builder(workers).build();
        return new OpenPool(pool, (number, task) -> pool.execute(TaskOptions.NONE.withKey(Terms.key(number)), task));
    }

    static OpenPool prioritised(int workers) {
        PoolExecutor pool = builder(workers).queueType(QueueType.PRIORITY).build();
        return new OpenPool(
                pool, (number, task) -> pool.execute(TaskOptions.NONE.withPriority(Terms.priority(number)), task));
    }

    static OpenPool virtual(int workers) {
        return OpenPool.of(builder(workers).virtualThreads(true).build());
    }

    private static PoolBuilder builder(int workers) {
        return PoolExecutor.builder("bench").coreSize(workers).queueCapacity(Terms.CAPACITY);
    }

    private static OpenPool constructed(int workers, BlockingQueue<Runnable> queue) {
        return OpenPool.of(new PoolExecutor(workers, workers, 0, TimeUnit.SECONDS, queue));
    }
}
