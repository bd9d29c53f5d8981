package dev.pool.core.scale;

import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.soon;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolListener;
import dev.pool.core.TaskOptions;
import dev.pool.core.TaskQueue;
import dev.pool.core.settings.QueueType;
import dev.pool.core.stats.Outcome;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.Invariants;
import dev.pool.core.testing.Log;
import dev.pool.core.testing.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Fills the heap again and again while threads submit and cancel, and then checks that nothing was lost. Whatever this
 * class itself needs during that time, it allocates before.
 */
final class FullHeapScenario {
    private static final int THREADS = 3;
    private static final int TASKS = 3_000;

    private static volatile Object[] hog;
    private static volatile boolean over;

    private final String kind;
    private final PoolExecutor pool;
    private final Future<?>[] futures = new Future<?>[TASKS];
    private final AtomicIntegerArray runs = new AtomicIntegerArray(TASKS);
    private final boolean[] accepted = new boolean[TASKS];
    private final Runnable[] tasks = new Runnable[TASKS];
    private final AtomicLong told = new AtomicLong();
    private int errors;

    private FullHeapScenario(String kind) {
        this.kind = kind;
        this.pool = kind.equals("constructor")
                ? new PoolExecutor(THREADS, THREADS, 1, HOURS, new TaskQueue<>(TASKS))
                : built(kind);
        Arrays.setAll(tasks, id -> (Runnable) () -> run(id));
    }

    private PoolExecutor built(String type) {
        return PoolExecutor.builder(type)
                .coreSize(THREADS)
                .queueType(QueueType.valueOf(type.toUpperCase(java.util.Locale.ROOT)))
                .queueCapacity(TASKS)
                .listener(new PoolListener() {
                    @Override
                    public void taskEnded(Runnable task, Outcome outcome) {
                        told.incrementAndGet();
                    }
                })
                .build();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Log.silence();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {});
        try {
            new FullHeapScenario(arguments[0]).play(0); // So that every class is loaded.
            fillHeap();
            hog = null;
            for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
                new FullHeapScenario(arguments[0]).play(3);
            }
        } catch (Throwable failure) {
            hog = null;
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private void run(int id) {
        runs.incrementAndGet(id);
        LockSupport.parkNanos(200_000);
        if (id % 7 == 0) {
            throw new IllegalStateException();
        }
    }

    private void play(int fills) throws InterruptedException {
        Thread submitter = new Thread(this::submitAll);
        over = false;
        submitter.start();
        for (int fill = 0; fill < fills; fill++) {
            Thread.sleep(10);
            fillHeap();
            Thread.sleep(60);
            hog = null;
        }
        over = true;
        submitter.join();
        check(fills);
    }

    private static void fillHeap() {
        for (int size = 1 << 16; size > 0; ) {
            try {
                Object[] more = new Object[size];
                more[0] = hog;
                hog = more;
            } catch (OutOfMemoryError e) {
                size /= 16;
            }
        }
    }

    private void submitAll() {
        for (int id = 0; id < TASKS && !(over && id > 300); id++) {
            try {
                submit(id);
                accepted[id] = true;
                if (id % 11 == 0 && futures[id] != null) {
                    futures[id].cancel(true);
                }
            } catch (OutOfMemoryError e) {
                errors++;
            }
            if (id % 20 == 0) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private void submit(int id) {
        if (kind.equals("constructor") || id % 3 == 0) {
            pool.execute(tasks[id]);
            return;
        }
        TaskOptions options = TaskOptions.named("task");
        if (kind.equals("fifo") && id % 2 == 0) {
            options = options.withKey(id % 4 == 0 ? 0 : id);
        } else if (kind.equals("priority")) {
            options = options.withPriority(id % 500);
        }
        if (id % 5 == 0) {
            options = options.withQueueTimeout(Duration.ofMillis(20)).withRunTimeout(Duration.ofNanos(100_000));
        }
        futures[id] = pool.submit(options, tasks[id]);
    }

    private void check(int fills) throws InterruptedException {
        for (int i = 0; i < TASKS; i++) {
            int id = i;
            assertThat(!accepted[id] || soon(() -> futures[id] != null ? futures[id].isDone() : runs.get(id) == 1))
                    .as("task %d ended in %s", id, pool)
                    .isTrue();
            assertThat(runs.get(id)).as("runs of task %d", id).isLessThanOrEqualTo(accepted[id] ? 1 : 0);
        }
        CountDownLatch together = new CountDownLatch(THREADS);
        for (int i = 0; i < THREADS; i++) {
            pool.submit(() -> {
                together.countDown();
                return together.await(1, TimeUnit.MINUTES);
            });
        }
        Waits.await(together);
        if (!kind.equals("constructor")) {
            TaskOptions hurried = TaskOptions.NONE.withRunTimeout(Duration.ofMillis(10));
            assertThat(failureOf(pool.submit(hurried, new Gate(false)))).isInstanceOf(TimeoutException.class);
        }
        finish(pool);
        Invariants.check(pool);
        assertThat(kind.equals("constructor") || told.get() == pool.snapshot().submitted())
                .isTrue();
        System.out.printf("%s: %d fills, %d submissions ran out of memory%n", kind, fills, errors);
    }
}
