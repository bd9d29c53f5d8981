package dev.pool.core.stress;

import static dev.pool.core.settings.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pool.core.settings.Setting.CORE_SIZE;
import static dev.pool.core.settings.Setting.GROWTH;
import static dev.pool.core.settings.Setting.KEEP_ALIVE;
import static dev.pool.core.settings.Setting.MAX_SIZE;
import static dev.pool.core.settings.Setting.QUEUE_CAPACITY;
import static dev.pool.core.settings.Setting.REJECTION_POLICY;
import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.DISCARDED;
import static dev.pool.core.stats.Outcome.FAILED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.soon;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.PoolListener;
import dev.pool.core.TaskQueue;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.testing.Invariants;
import dev.pool.core.testing.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One pool of a random shape, from its start to its end, under several {@link StressProducer}s. */
final class StressRound {
    private enum Ending {
        /** The pool must finish everything by itself, with no shutdown to wake its threads. */
        AT_REST,
        SHUTDOWN,
        SHUTDOWN_NOW
    }

    private static final List<Duration> KEEP_ALIVES =
            List.of(Duration.ofNanos(50_000), Duration.ofMillis(2), Duration.ofHours(1));

    final PoolExecutor pool;
    final QueueType type;
    final boolean built;
    final boolean keyed;
    final boolean listening;
    final boolean poolTimeouts;
    final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();

    private final Ending ending;
    private final boolean virtual;
    private final boolean interrupts;
    private final boolean failingStarts;
    private final int capacity;
    private final int size;
    private final List<RejectionPolicy> policies = new ArrayList<>();
    private final List<StressProducer> producers = new ArrayList<>();

    /** The pool's own futures, which lead to no job until {@code submit} has returned. */
    private final Map<Runnable, Outcome> futuresHandedBack = new ConcurrentHashMap<>();

    private final Map<Runnable, Outcome> futuresTold = new ConcurrentHashMap<>();
    private final AtomicLong told = new AtomicLong();
    private final AtomicLong started = new AtomicLong();
    private final AtomicInteger terminations = new AtomicInteger();
    private volatile Thread newestWorker;

    StressRound(long seed, int largestBits) {
        SplittableRandom random = new SplittableRandom(seed);
        type = random.nextBoolean() ? QueueType.FIFO : pick(random, List.of(QueueType.values()));
        built = type == QueueType.CUSTOM ? random.nextBoolean() : type != QueueType.FIFO || random.nextInt(6) > 0;
        keyed = built && type == QueueType.FIFO && random.nextBoolean();
        listening = built && random.nextInt(3) == 0;
        poolTimeouts = listening && type != QueueType.CUSTOM && random.nextInt(4) == 0;
        virtual = random.nextInt(6) == 0 && built && Runtime.version().feature() >= 21;
        interrupts = random.nextInt(4) == 0;
        ending = pick(random, List.of(Ending.values()));

        // What makes each task slow is kept to the smaller rounds.
        int bits = random.nextInt(3, largestBits + 1);
        int tasks = 1 << (type == QueueType.SYNCHRONOUS || poolTimeouts ? Math.min(bits, 10) : bits);
        capacity = type == QueueType.SYNCHRONOUS ? 0 : 1 << random.nextInt(tasks > 2000 ? 8 : 0, 13);
        failingStarts = random.nextInt(16) == 0 && built && tasks < 2000;
        pool = built ? build(random) : construct(random);

        int threads = random.nextInt(1, 5);
        int each = tasks / threads;
        for (int i = 0; i < threads; i++) {
            boolean stops = ending != Ending.AT_REST && (i == 0 || random.nextBoolean());
            producers.add(new StressProducer(
                    this, random.split(), each, stops ? each - 1 - random.nextInt(Math.min(each, 100)) : -1));
        }
        size = each * threads;
    }

    private static <T> T pick(SplittableRandom random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    // ---- The pool.

    private PoolExecutor construct(SplittableRandom random) {
        BlockingQueue<Runnable> queue =
                type == QueueType.FIFO ? new TaskQueue<>(capacity) : new LinkedBlockingQueue<>(capacity);
        long keepAlive = pick(random, KEEP_ALIVES).toNanos();
        return new PoolExecutor(
                random.nextInt(3),
                4,
                keepAlive,
                NANOSECONDS,
                queue,
                this::newThread,
                (task, from) -> handBack(task, REJECTED));
    }

    private PoolExecutor build(SplittableRandom random) {
        PoolBuilder builder = PoolExecutor.builder("stress");
        tuning(random).forEach(builder::set);
        if (type == QueueType.CUSTOM) {
            builder.queue(new LinkedBlockingDeque<>(capacity));
        } else {
            builder.queueType(type).queueCapacity(capacity);
        }
        if (!keyed && random.nextInt(8) == 0) {
            builder.rejectionHandler((task, from) -> handBack(task, REJECTED));
        } else {
            policies.addAll(List.of(RejectionPolicy.values()));
            policies.remove(
                    keyed
                            ? RejectionPolicy.CALLER_RUNS
                            : type == QueueType.PRIORITY ? RejectionPolicy.DISCARD_OLDEST : null);
            policies.addAll(Collections.nCopies(3, RejectionPolicy.BLOCK));
            builder.rejectionPolicy(pick(random, policies));
            builder.blockTimeout(random.nextInt(4) == 0 ? Duration.ofNanos(200_000) : Waits.LIMIT);
        }
        if (poolTimeouts) {
            builder.queueTimeout(Duration.ofMillis(1)).runTimeout(Duration.ofNanos(50_000));
        }
        if (random.nextInt(6) == 0) {
            builder.taskDecorator(task -> () -> task.run());
        }
        if (listening) {
            builder.listener(new Witness());
        }
        return new Hooked(virtual ? builder.virtualThreads(true) : builder.threadFactory(this::newThread));
    }

    private Map<Setting, Object> tuning(SplittableRandom random) {
        int max = random.nextInt(1, 7);
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        values.put(MAX_SIZE, max);
        values.put(CORE_SIZE, random.nextInt(max + 1));
        Growth growth = pick(random, List.of(Growth.values()));
        values.put(GROWTH, growth == Growth.ADAPTIVE && capacity == 0 ? Growth.THREADS_FIRST : growth);
        Duration keepAlive = pick(random, KEEP_ALIVES);
        boolean coreRetires = random.nextBoolean();
        if (!virtual) {
            values.put(KEEP_ALIVE, keepAlive);
            values.put(ALLOW_CORE_THREAD_TIMEOUT, coreRetires);
        }
        return values;
    }

    private Thread newThread(Runnable body) {
        if (failingStarts && ThreadLocalRandom.current().nextInt(4) == 0) {
            throw new StressJob.Planted();
        }
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, failure) -> {
            if (!(failure instanceof StressJob.Planted)) {
                faults.add(failure);
            }
        });
        newestWorker = thread;
        return thread;
    }

    /** Now and then a hook throws. */
    private final class Hooked extends PoolExecutor {
        Hooked(PoolBuilder builder) {
            super(builder);
        }

        private boolean throwsNow() {
            return ThreadLocalRandom.current().nextInt(Math.min(size * 2, 20_000)) == 0;
        }

        @Override
        protected void beforeExecute(Thread worker, Runnable task) {
            started.incrementAndGet();
            if (throwsNow()) {
                if (StressJob.of(task) != null) {
                    StressJob.of(task).vetoed = true;
                }
                throw new StressJob.Planted();
            }
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            if (throwsNow()) {
                throw new StressJob.Planted();
            }
        }

        @Override
        protected void terminated() {
            terminations.incrementAndGet();
        }
    }

    private final class Witness implements PoolListener {
        @Override
        public void taskEnded(Runnable task, Outcome outcome) {
            StressJob job = StressJob.of(task);
            if (job != null) {
                job.told = outcome;
            } else if (outcome != SUCCEEDED) {
                futuresTold.put(task, outcome);
            }
            if (told.incrementAndGet() % 1000 == 0) {
                throw new StressJob.Planted();
            }
        }
    }

    // ---- What producers do to it.

    void handBack(Runnable task, Outcome outcome) {
        if (task != null && StressJob.of(task) != null) {
            StressJob.of(task).handBack(outcome);
        } else if (task instanceof Future<?> future) {
            assertThat(futuresHandedBack.put(task, outcome))
                    .as("an earlier return of this future")
                    .isNull();
            future.cancel(false);
        }
    }

    void resize(SplittableRandom random) {
        int newCapacity = 1 + capacity / 2 + random.nextInt(capacity + 1);
        if (!built) {
            pool.setCorePoolSize(random.nextInt(3));
            pool.setMaximumPoolSize(random.nextInt(2, 7));
            if (pool.getQueue() instanceof TaskQueue<?> queue) {
                queue.setCapacity(newCapacity);
            }
            return;
        }
        Map<Setting, Object> change = tuning(random);
        if (type == QueueType.FIFO || type == QueueType.PRIORITY) {
            change.put(QUEUE_CAPACITY, newCapacity);
        }
        if (!policies.isEmpty()) {
            change.put(REJECTION_POLICY, pick(random, policies));
        }
        pool.retune(now -> now.with(change));
    }

    void interruptSomeone(SplittableRandom random) {
        Thread target = random.nextBoolean() ? newestWorker : pick(random, producers);
        if (interrupts && target != null) {
            target.interrupt();
        }
    }

    void look(SplittableRandom random) {
        assertThat(pool.getPoolSize()).isBetween(0, 6);
        assertThat(pool.getQueue().size()).isBetween(0, 2 * capacity + 1);
        if (random.nextInt(8) == 0 && built) {
            PoolSnapshot now = pool.snapshot();
            assertThat(now.outcomes().values().stream()
                            .mapToLong(count -> count)
                            .sum())
                    .isLessThanOrEqualTo(now.submitted());
        }
    }

    void stop() {
        if (ending == Ending.SHUTDOWN_NOW) {
            pool.shutdownNow().forEach(task -> handBack(task, ABANDONED));
        } else {
            pool.shutdown();
        }
    }

    // ---- The round.

    /** How many tasks were submitted. Producers give up soon after a shutdown. */
    int submitted() {
        return producers.stream().mapToInt(producer -> producer.jobs.size()).sum();
    }

    /** Returns the ledger's counts, having held the pool's to them. */
    Map<Outcome, Long> run() throws InterruptedException {
        producers.forEach(Thread::start);
        for (Thread producer : producers) {
            producer.join(3 * Waits.LIMIT.toMillis());
            assertThat(producer.isAlive())
                    .as(() -> "stuck in " + Arrays.toString(producer.getStackTrace()))
                    .isFalse();
        }
        throwFirstFault();
        if (ending == Ending.AT_REST) {
            assertThat(soon(built ? Internals.of(pool)::isIdle : pool.getQueue()::isEmpty))
                    .as("the pool came to rest")
                    .isTrue();
            pool.shutdown();
        }
        Invariants.check(pool);
        throwFirstFault();
        return audit();
    }

    private void throwFirstFault() {
        if (!faults.isEmpty()) {
            throw new AssertionError(faults.peek());
        }
    }

    private Map<Outcome, Long> audit() {
        Map<Outcome, Long> ledger = new EnumMap<>(Outcome.class);
        Stream.of(Outcome.values()).forEach(outcome -> ledger.put(outcome, 0L));
        for (StressProducer producer : producers) {
            for (StressJob job : producer.jobs) {
                if (job.future != null && listening) {
                    job.told = futuresTold.getOrDefault(job.given, SUCCEEDED);
                }
                if (job.future != null && job.future.isCancelled() && futuresHandedBack.containsKey(job.given)) {
                    job.handBack(futuresHandedBack.get(job.given));
                }
                ledger.merge(job.audit(interrupts || ending == Ending.SHUTDOWN_NOW), 1L, Long::sum);
            }
        }
        if (built) {
            assertThat(pool.snapshot().outcomes()).as("the pool's counts").isEqualTo(ledger);
            assertThat(pool.getCompletedTaskCount()).as("completed tasks").isEqualTo(started.get());
            assertThat(told).as("outcomes told to the listener").hasValue(listening ? submitted() : 0);
            assertThat(terminations).hasValue(1);
        } else {
            assertThat(ledger.get(DISCARDED))
                    .as("tasks neither run nor returned")
                    .isZero();
            assertThat(pool.getCompletedTaskCount()).isEqualTo(ledger.get(SUCCEEDED) + ledger.get(FAILED));
        }
        return ledger;
    }

    @Override
    public String toString() {
        return "%d tasks from %d threads, %s, built=%b, keyed=%b, failingStarts=%b: %s %s"
                .formatted(size, producers.size(), ending, built, keyed, failingStarts, pool, pool.settings());
    }
}
