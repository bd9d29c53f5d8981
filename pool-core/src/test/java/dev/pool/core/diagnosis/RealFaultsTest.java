package dev.pool.core.diagnosis;

import static dev.pool.core.TaskOptions.named;
import static dev.pool.core.diagnosis.Finding.Kind.LOSING_TASKS;
import static dev.pool.core.diagnosis.Finding.Kind.MAX_UNREACHABLE;
import static dev.pool.core.diagnosis.Finding.Kind.SATURATED;
import static dev.pool.core.diagnosis.Finding.Kind.SELF_DEADLOCK;
import static dev.pool.core.diagnosis.Finding.Kind.STUCK_TASK;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.diagnosis.internal.threads.Frames;
import dev.pool.core.diagnosis.internal.threads.ThreadProbe;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every fault for real. A trend takes ten seconds, so they all start together, each in a pool of its own. */
class RealFaultsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Map<String, PoolExecutor> POOLS = new LinkedHashMap<>();
    private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(2);
    private static final CountDownLatch END = new CountDownLatch(1);
    private static final AtomicInteger STACKS_TAKEN = new AtomicInteger();
    private static final Map<String, Finding> EVER = new ConcurrentHashMap<>();

    private static volatile Map<String, List<Finding>> latest = Map.of();

    private static Future<?> examining;

    private interface Work {
        void on(PoolExecutor pool) throws Exception;
    }

    @BeforeAll
    static void provoke() throws Exception {
        provokeDeadlocks();
        provokeLookalikes();
        provokeLoad();
        Examiner examiner = new Examiner(new CountingProbe(), POOLS.values());
        examiner.examine();
        for (int i = 0; i < 5; i++) {
            POOLS.get("lossy").submit(named("mail"), RealFaultsTest::hold);
        }
        examining = TIMER.scheduleWithFixedDelay(
                () -> {
                    latest = examiner.examine();
                    latest.forEach((pool, findings) -> findings.forEach(finding -> EVER.put(pool, finding)));
                },
                0,
                250,
                MILLISECONDS);
    }

    private static void provokeDeadlocks() {
        parents(pool("get"), pool -> pool.submit(named("child"), () -> 1).get());
        parents(pool("freed"), pool -> child(pool).join());
        parents(
                pool("below-max", builder -> builder.maxSize(8)),
                pool -> child(pool).get());
        parents(pool("invokeAll"), pool -> pool.invokeAll(List.<Callable<Integer>>of(() -> 1)));
        parents(pool("timed"), pool -> child(pool).get(5, MINUTES));
        parents(
                pool("allOf"),
                pool -> CompletableFuture.allOf(child(pool), child(pool)).get());
        parents(pool("derived"), pool -> child(pool).thenApply(one -> one + 1).get());
        parents(
                pool("supplyAsync"),
                pool -> CompletableFuture.supplyAsync(() -> 1, pool).get());
        parents(pool("futureTask"), pool -> {
            FutureTask<Integer> task = new FutureTask<>(() -> 1);
            pool.execute(task);
            task.get();
        });
        parents(pool("latch"), pool -> {
            CountDownLatch done = new CountDownLatch(1);
            pool.execute(named("child"), done::countDown);
            done.await();
        });
        PoolExecutor ping = pool("ping");
        PoolExecutor pong = pool("pong");
        CyclicBarrier allBusy = new CyclicBarrier(4);
        parents(ping, allBusy, pool -> child(pong).get());
        parents(pong, allBusy, pool -> child(ping).get());
    }

    private static void provokeLookalikes() {
        PoolExecutor outside = pool("outside");
        parents(outside, pool -> {
            child(pool);
            new CompletableFuture<>().get();
        });
        PoolExecutor followUp = pool("follow-up", builder -> builder.coreSize(1));
        followUp.execute(() -> {
            followUp.submit(RealFaultsTest::hold);
            child(followUp); // Of this task, and not of the next one that waits on the same thread.
        });
        PoolExecutor gate = pool("gate");
        parents(gate, pool -> END.await());
        child(gate);
        PoolExecutor upstream = pool("upstream");
        parents(upstream, pool -> child(gate).get());
        child(upstream);
        parents(
                pool("grows", builder -> builder.maxSize(8).queueCapacity(0)),
                pool -> child(pool).get());
    }

    private static void provokeLoad() {
        feed(pool("healthy"), 50, pool -> Thread.sleep(20));
        feed(pool("sleepy"), 20, pool -> Thread.sleep(100));
        ReentrantLock lock = new ReentrantLock();
        feed(pool("locked", builder -> builder.coreSize(4)), 20, pool -> {
            lock.lockInterruptibly();
            try {
                Thread.sleep(50);
            } finally {
                lock.unlock();
            }
        });
        feed(pool("reading"), 20, pool -> {
            Pipe pipe = Pipe.open();
            TIMER.schedule(() -> pipe.sink().write(ByteBuffer.allocate(1)), 100, MILLISECONDS);
            try (Pipe.SourceChannel source = pipe.source();
                    Pipe.SinkChannel sink = pipe.sink()) {
                assertThat(source.read(ByteBuffer.allocate(1)))
                        .as("bytes from %s", sink)
                        .isOne();
            }
        });
        feed(pool("computing", builder -> builder.coreSize(1)), 20, pool -> {
            for (long end = System.nanoTime() + 50_000_000; System.nanoTime() < end; ) {
                Thread.onSpinWait();
            }
        });
        burst(pool("burst"), 900);
        burst(pool("held-back", builder -> builder.maxSize(8)), 900);
        pool("lossy", builder -> builder.queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD));

        PoolExecutor stuck = pool("stuck", builder -> builder.coreSize(101).stuckAfter(Duration.ofMillis(100)));
        for (int i = 0; i < 100; i++) {
            stuck.submit(named("many"), RealFaultsTest::hold);
        }
        stuck.submit(named("one\nline"), () -> END.await(5, MINUTES));

        if (Runtime.version().feature() >= 21) {
            PoolExecutor virtual = pool(
                    "virtual",
                    builder -> builder.virtualThreads(true).coreSize(10_000).queueCapacity(10_000));
            parents(virtual, pool -> CompletableFuture.allOf(child(pool)).get());
        }
    }

    @AfterAll
    static void end() {
        TIMER.shutdownNow();
        POOLS.values().forEach(PoolExecutor::shutdownNowAndCancel);
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "below-max", "invokeAll", "ping", "pong"})
    void aWaitOnAPoolsFutureIsAKnownDeadlockAndBecomesLasting(String pool) {
        assertThat(finding(pool, SELF_DEADLOCK).message())
                .contains("Both threads wait", "'parent' waits at dev.pool.core.diagnosis.RealFaultsTest.lambda$")
                .doesNotContain("inferred");
        await().atMost(PATIENCE).until(() -> finding(pool, SELF_DEADLOCK).lasting());
    }

    @ParameterizedTest
    @ValueSource(strings = {"allOf", "derived", "supplyAsync", "futureTask", "latch"})
    void anIndirectWaitIsAnInferredDeadlock(String pool) {
        assertThat(finding(pool, SELF_DEADLOCK).message()).contains("RealFaultsTest.java:", "inferred");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void tenThousandVirtualThreadsDeadlockToo() {
        assertThat(finding("virtual", SELF_DEADLOCK).message()).contains("All 10000 threads", "RealFaultsTest.java:");
    }

    @Test
    void aTimedWaitIsReportedAndNeverLasts() {
        awaitATrend();
        assertThat(finding("timed", SELF_DEADLOCK))
                .returns(false, Finding::lasting)
                .matches(finding -> finding.message().endsWith("A timeout will end the wait."));
    }

    @Test
    void theAdviceFreesADeadlockedPool() {
        assertThat(finding("freed", SELF_DEADLOCK).fix())
                .contains("raise core-size and max-size: it may take 4 threads");
        POOLS.get("freed").retune(settings -> settings.with(Map.of(Setting.CORE_SIZE, 4, Setting.MAX_SIZE, 4)));
        await().until(() -> latest.get("freed").isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"healthy", "burst", "outside", "follow-up", "gate", "upstream", "grows"})
    void whatOnlyLooksLikeAFaultNeverHasAFinding(String pool) {
        awaitATrend();
        assertThat(EVER.get(pool)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleepy", "reading"})
    void threadsThatWaitAreWorthAdding(String pool) {
        Finding finding = finding(pool, SATURATED);
        assertThat(finding.message()).contains("will be full in about", "'work' holds 100%", "mostly wait.");
        assertThat(finding.fix()).matches("Raise core-size and max-size to \\d+, .*");
    }

    @Test
    void threadsThatComputeAreToldApart() {
        assertThat(finding("computing", SATURATED).message()).endsWith("mostly compute.");
    }

    @Test
    void threadsThatShareALockAreNotWorthAdding() {
        assertThat(finding("locked", SATURATED).fix()).startsWith("More threads would not help");
    }

    @Test
    void aQueueThatNeverFillsHoldsThePoolUnderMax() {
        assertThat(finding("held-back", MAX_UNREACHABLE).message()).contains("stays at 2 of its 8 threads");
    }

    @Test
    void discardedTasksAreLost() {
        await().atMost(PATIENCE).until(() -> EVER.containsKey("lossy"));
        assertThat(EVER.get("lossy")).returns(LOSING_TASKS, Finding::kind);
        assertThat(EVER.get("lossy").message()).contains("2 discarded", "'mail'");
    }

    @Test
    void stuckTasksShowEveryNameAtTheCostOfFewStacks() {
        awaitATrend();
        Finding finding = finding("stuck", STUCK_TASK);
        assertThat(finding.message()).contains("'many' has run for", "RealFaultsTest.hold", "101 of 101 threads");
        assertThat(finding.stacks()).extracting(StackGroup::task).containsExactly("many", "one\nline");
        long seconds = POOLS.get("stuck").snapshot().longestRunNanos() / Model.SECOND;
        assertThat(STACKS_TAKEN.get()).isBetween(2, (int) (32 * (seconds / 5 + 2)));
    }

    @Test
    void poolsOfOneNameAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Examiner(List.of(POOLS.get("get"), POOLS.get("get"))))
                .withMessageContaining("Two pools are named 'get'");
    }

    private static void awaitATrend() {
        finding("sleepy", SATURATED);
    }

    private static Finding finding(String pool, Kind kind) {
        return await().alias(kind + " in " + pool)
                .atMost(PATIENCE)
                .failFast(() -> {
                    if (examining.isDone()) {
                        examining.get();
                    }
                    return false;
                })
                .pollDelay(Duration.ZERO)
                .until(
                        () -> latest.getOrDefault(pool, List.of()).stream()
                                .filter(finding -> finding.kind() == kind)
                                .findFirst(),
                        found -> found.isPresent())
                .orElseThrow();
    }

    private static PoolExecutor pool(String name) {
        return pool(name, builder -> builder);
    }

    private static PoolExecutor pool(String name, UnaryOperator<PoolBuilder> change) {
        PoolExecutor pool = change.apply(PoolExecutor.builder(name).coreSize(2).queueCapacity(5000))
                .build();
        POOLS.put(name, pool);
        return pool;
    }

    private static CompletableFuture<Integer> child(PoolExecutor pool) {
        return pool.submitCompletable(named("child"), () -> 1);
    }

    private static void parents(PoolExecutor pool, Work work) {
        parents(pool, new CyclicBarrier(pool.getCorePoolSize()), work);
    }

    private static void parents(PoolExecutor pool, CyclicBarrier allBusy, Work work) {
        for (int i = 0; i < pool.getCorePoolSize(); i++) {
            pool.submit(named("parent"), () -> {
                allBusy.await();
                work.on(pool);
                return null;
            });
        }
    }

    private static void feed(PoolExecutor pool, int everyMillis, Work work) {
        TIMER.scheduleAtFixedRate(() -> submit(pool, work), 0, everyMillis, MILLISECONDS);
    }

    private static void burst(PoolExecutor pool, int tasks) {
        for (int i = 0; i < tasks; i++) {
            submit(pool, same -> Thread.sleep(200));
        }
    }

    private static void submit(PoolExecutor pool, Work work) {
        pool.submit(named("work"), () -> {
            work.on(pool);
            return null;
        });
    }

    private static Object hold() throws InterruptedException {
        END.await();
        return END;
    }

    private static final class CountingProbe extends ThreadProbe {
        CountingProbe() {
            super(new Frames(List.of()));
        }

        @Override
        public Map<Thread, ThreadSample> stacks(List<Thread> threads) {
            threads.stream()
                    .filter(thread -> thread.getName().startsWith("stuck-"))
                    .forEach(thread -> STACKS_TAKEN.incrementAndGet());
            return super.stacks(threads);
        }
    }
}
