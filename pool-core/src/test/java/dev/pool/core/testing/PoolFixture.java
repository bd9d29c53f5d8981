package dev.pool.core.testing;

import static dev.pool.core.testing.Waits.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolBuilder;
import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskQueue;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.Outcome;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Makes a test's pools, and afterwards ends each and holds it to the {@link Invariants}. */
@Timeout(60)
public abstract class PoolFixture {
    public static final Runnable NOTHING = () -> {};
    public static final Duration BRIEF = Duration.ofMillis(20);
    public static final Duration LONG = Duration.ofHours(1);
    private static final AtomicInteger NAMES = new AtomicInteger();

    public final String name = "p" + NAMES.incrementAndGet();
    public final Log log = new Log(name);
    public final RuntimeException boom = new IllegalStateException("boom");

    /** What tasks and hooks have done, in order. */
    public final List<Object> events = new CopyOnWriteArrayList<>();

    /** What has killed a thread of {@link #threads}. */
    public final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

    public final ThreadFactory threads = body -> {
        Thread thread = new Thread(body);
        thread.setUncaughtExceptionHandler((dead, failure) -> uncaught.add(failure));
        return thread;
    };

    private final List<PoolExecutor> pools = new ArrayList<>();
    private final List<Gate> gates = new CopyOnWriteArrayList<>();

    /** The two ways to make a pool, for what must hold of both. */
    public enum Kind {
        CONSTRUCTED,
        BUILT
    }

    @AfterEach
    public final void endPoolsAndCheckInvariants() {
        Thread.interrupted();
        gates.forEach(Gate::open);
        try {
            pools.forEach(PoolExecutor::shutdown);
            pools.forEach(Invariants::check);
        } finally {
            pools.forEach(PoolExecutor::shutdownNow);
            log.close();
        }
    }

    public final <P extends PoolExecutor> P track(P pool) {
        pools.add(pool);
        return pool;
    }

    public final PoolBuilder builder() {
        return PoolExecutor.builder(name);
    }

    public final PoolBuilder oneThread() {
        return builder().coreSize(1);
    }

    public final PoolExecutor build(PoolBuilder builder) {
        return track(builder.build());
    }

    /** A pool whose core threads stay, and whose others stay for an hour. */
    public final PoolExecutor pool(Kind kind, int core, int max, BlockingQueue<Runnable> queue) {
        return kind == Kind.CONSTRUCTED
                ? track(new PoolExecutor(core, max, 1, HOURS, queue, threads))
                : build(sized(core, max).queue(queue));
    }

    /** The same, on a {@link TaskQueue}. */
    public final PoolExecutor pool(Kind kind, int core, int max, int capacity) {
        return kind == Kind.CONSTRUCTED
                ? pool(kind, core, max, new TaskQueue<>(capacity))
                : build(sized(core, max).queueCapacity(capacity));
    }

    public final PoolBuilder sized(int core, int max) {
        return builder()
                .coreSize(core)
                .maxSize(max)
                .keepAlive(LONG)
                .allowCoreThreadTimeout(false)
                .threadFactory(threads);
    }

    /** A pool whose one thread is held by {@code gate}, and whose queue of one is full. */
    public final PoolExecutor full(PoolBuilder builder, Gate gate) {
        PoolExecutor pool = build(builder.coreSize(1).queueCapacity(1));
        pool.execute(gate);
        gate.awaitEntered();
        pool.execute(note("queued"));
        return pool;
    }

    public final Gate gate() {
        return opened(new Gate(false));
    }

    public final Gate stubbornGate() {
        return opened(new Gate(true));
    }

    private Gate opened(Gate atTheEnd) {
        gates.add(atTheEnd);
        return atTheEnd;
    }

    /** Holds one more of the pool's threads. */
    public final Gate occupy(Executor pool) {
        Gate gate = gate();
        pool.execute(gate);
        return gate.awaitEntered();
    }

    public final Runnable note(Object event) {
        return () -> events.add(event);
    }

    /** Fits wherever a task, a decorator or a factory is wanted. */
    @SuppressWarnings({"DoNotCallSuggester", "TypeParameterUnusedInFormals"})
    public final <T> T explode() {
        throw boom;
    }

    /** Passes on a task that holds an object, and returns the only other reference to that object. */
    public static WeakReference<Object> submitHolding(Consumer<Runnable> submit) {
        Object payload = new Object();
        submit.accept(() -> assertThat(payload).isNotNull());
        return new WeakReference<>(payload);
    }

    public static void retune(PoolExecutor pool, Setting setting, Object value) {
        pool.retune(now -> now.with(Map.of(setting, value)));
    }

    /** Waits until these are the pool's only outcomes. */
    public static void assertOutcomes(PoolExecutor pool, Map<Outcome, Integer> expected) {
        eventually(() -> {
            Map<Outcome, Integer> counted = new EnumMap<>(Outcome.class);
            pool.snapshot().outcomes().forEach((outcome, count) -> counted.put(outcome, count.intValue()));
            counted.values().removeIf(count -> count == 0);
            assertThat(counted).isEqualTo(expected);
        });
    }
}
