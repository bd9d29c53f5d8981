package dev.pool.bench.report;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.workload.Expiries;
import dev.pool.bench.workload.Footprint;
import dev.pool.bench.workload.InSpring;
import dev.pool.bench.workload.Observed;
import dev.pool.bench.workload.Paced;
import dev.pool.bench.workload.Throughput;
import dev.pool.bench.workload.Timers;
import dev.pool.bench.workload.Workload;

/** The table: which figure of which workload, ours against whom, and what it should reach. */
@SuppressWarnings("ImmutableEnumChecker") // Figure and Target are records of immutable values.
public enum Row {
    FLOOD(
            "Floods of tiny tasks, constructor",
            Workload.FLOODS,
            Throughput.MEAN,
            Contestant.CONSTRUCTOR,
            Field.ALL_PEERS,
            Target.times(2)),
    FLOOD_STATS(
            "Floods of tiny tasks, statistics on",
            Workload.FLOODS,
            Throughput.MEAN,
            Contestant.BUILDER,
            Field.INSTRUMENTED,
            Target.times(2.5)),
    FLOOD_LINKED(
            "Floods on a LinkedBlockingQueue",
            Workload.FLOODS,
            Throughput.MEAN,
            Contestant.CONSTRUCTOR_LINKED,
            Field.JDK_ON_LINKED,
            Target.times(0.95)),
    ROUND_TRIP(Workload.ROUND_TRIP, Throughput.CALLS, Field.ALL_PEERS, Target.times(10)),
    INVOKE_ALL(Workload.INVOKE_ALL, Throughput.CALLS, Field.ALL_PEERS, Target.times(2)),
    ASYNC_VOID(
            "Floods of `@Async` calls, void",
            Workload.ASYNC,
            InSpring.VOID,
            Contestant.STARTER,
            Field.BOOT,
            Target.times(2)),
    ASYNC_FUTURE(
            "Floods of `@Async` calls, CompletableFuture",
            Workload.ASYNC,
            InSpring.FUTURE,
            Contestant.STARTER,
            Field.BOOT,
            Target.times(2)),
    MANY_CALLERS(Workload.MANY_CALLERS, Throughput.CALLS, Field.PLATFORM_POOLS, Target.times(0.95)),
    COMPUTING(Workload.COMPUTING, Throughput.SLOW_TASKS, Field.PLATFORM_POOLS, Target.times(0.95)),
    BLOCKING(Workload.BLOCKING, Throughput.SLOW_TASKS, Field.PLATFORM_POOLS, Target.times(0.95)),
    KEYS(Workload.KEYS.title, Workload.KEYS, Throughput.MEAN, Contestant.KEYED, Field.ORDERED_POOL, Target.times(2)),
    PRIORITY(
            Workload.PRIORITY.title,
            Workload.PRIORITY,
            Throughput.MEAN,
            Contestant.PRIORITISED,
            Field.PRIORITY_POOL,
            Target.times(1)),
    VIRTUAL_MEETING(
            "10,000 virtual threads wait for each other",
            Workload.WAVES,
            Throughput.MEETING,
            Contestant.BUILDER_VIRTUAL,
            Field.UNLIMITED_VIRTUAL,
            Target.times(0.8)),
    VIRTUAL_SLEEPING(
            "10,000 virtual threads sleep 50 ms",
            Workload.WAVES,
            Throughput.SLEEPING,
            Contestant.BUILDER_VIRTUAL,
            Field.UNLIMITED_VIRTUAL,
            Target.times(0.8)),
    POOL_TIMEOUTS(
            "Tiny tasks, timeouts on the pool",
            Workload.TIMEOUTS,
            Throughput.TASKS,
            Contestant.POOL_TIMEOUTS,
            Field.OURS_WITHOUT,
            Target.NONE),
    TASK_TIMEOUTS(
            "Tiny tasks, timeouts on each",
            Workload.TIMEOUTS,
            Throughput.TASKS,
            Contestant.TASK_TIMEOUTS,
            Field.OURS_WITHOUT,
            Target.NONE),
    QUEUE_EXPIRY(
            "The latest of 10,000 queue timeouts",
            Workload.EXPIRIES,
            Expiries.LATENESS,
            Contestant.BUILDER,
            Field.NOBODY,
            Target.atMost(50)),
    RUN_EXPIRY(
            "The latest of 10,000 run timeouts, on virtual threads",
            Workload.EXPIRIES,
            Expiries.LATENESS,
            Contestant.BUILDER_VIRTUAL,
            Field.NOBODY,
            Target.atMost(50)),
    TIMERS_JDK(
            "Set and cancel a timer, against the JDK's",
            Workload.TIMERS,
            Timers.ONE_THREAD,
            Contestant.SCHEDULER,
            Field.JDK_TIMERS,
            Target.times(2)),
    TIMERS_JDK_THREADS(
            "Set and cancel on 4 threads, against the JDK's",
            Workload.TIMERS,
            Timers.FOUR_THREADS,
            Contestant.SCHEDULER,
            Field.JDK_TIMERS,
            Target.times(2)),
    TIMERS(
            "Set and cancel a timer",
            Workload.TIMERS,
            Timers.ONE_THREAD,
            Contestant.SCHEDULER,
            Field.FASTEST_TIMERS,
            Target.times(1)),
    TIMERS_THREADS(
            "Set and cancel on 4 threads",
            Workload.TIMERS,
            Timers.FOUR_THREADS,
            Contestant.SCHEDULER,
            Field.FASTEST_TIMERS,
            Target.times(1)),
    TIMER_LATENESS(
            "Lateness at 100,000 timers a second, p99",
            Workload.FIRINGS,
            Timers.P99,
            Contestant.SCHEDULER,
            Field.JDK_TIMERS,
            Target.times(1)),
    TIMER_SCALE(
            "Set and cancel among a million timers, over 10,000",
            Workload.MANY_TIMERS,
            Timers.GROWTH,
            Contestant.SCHEDULER,
            Field.NOBODY,
            Target.atMost(2)),
    TIMER_HEAP(
            "Heap of a pending timer, among a million",
            Workload.MANY_TIMERS,
            Timers.HEAP,
            Contestant.SCHEDULER,
            Field.NOBODY,
            Target.atMost(150)),
    OVERSUBSCRIBED_PLAIN_FLOOD(
            "Oversubscribed: a flood, constructor",
            Workload.OVERSUBSCRIBED,
            Throughput.TASKS,
            Contestant.CONSTRUCTOR,
            Field.JDK_POOL,
            Target.times(1)),
    OVERSUBSCRIBED_FLOOD(
            "Oversubscribed: a flood, statistics on", Workload.OVERSUBSCRIBED, Throughput.TASKS, Target.times(1)),
    OVERSUBSCRIBED_ROUND_TRIP(
            "Oversubscribed: `submit(…).get()`", Workload.OVERSUBSCRIBED, Throughput.CALLS, Target.times(1)),
    OVERSUBSCRIBED_P50("Oversubscribed: start delay, p50", Workload.OVERSUBSCRIBED, Paced.P50, Target.times(1)),
    OVERSUBSCRIBED_P99("Oversubscribed: start delay, p99", Workload.OVERSUBSCRIBED, Paced.P99, Target.times(1)),
    DELAY_P50("Start delay at half load, p50", Workload.HALF_LOAD, Paced.P50, Target.times(1)),
    DELAY_P99("Start delay at half load, p99", Workload.HALF_LOAD, Paced.P99, Target.times(1)),
    SLOW_KEY(
            "Start delay beside a slow key, p99",
            Workload.SLOW_KEY,
            Paced.P99,
            Contestant.KEYED,
            Field.ORDERED_POOL,
            Target.NONE),
    LIGHT_LOAD("CPU per task at 10,000 a second", Workload.LIGHT_LOAD, Paced.CPU, Target.times(1.1)),
    IDLE("CPU of an idle pool", Footprint.IDLE, Contestant.BUILDER, Target.atMost(0)),
    ALLOCATION("Allocation per `execute`", Footprint.ALLOCATION, Contestant.BUILDER, Target.atMost(32)),
    HEAP_EMPTY(
            "Heap of an empty pool: 8 workers, largest capacity",
            Footprint.EMPTY,
            Contestant.BUILDER_LARGEST,
            Target.atMost(256)),
    HEAP_THOUSAND("Heap of a pool with 1,000 workers", Footprint.THOUSAND, Contestant.BUILDER, Target.atMost(10)),
    SCRAPE("A scrape of 50 pools", Observed.SCRAPE, Target.atMost(20)),
    ENDPOINT("An endpoint read of 50 pools", Observed.ENDPOINT, Target.atMost(20)),
    OBSERVED_LOSS("Work lost to a scrape and a read each second", Observed.LOSS, Target.atMost(5)),
    STARTUP(
            "Startup of an app",
            Workload.STARTUP,
            InSpring.STARTUP,
            Contestant.STARTER,
            Field.BOOT,
            Target.addsAtMost(100));

    final String title;
    public final Workload workload;
    final Figure figure;
    public final Contestant ours;
    public final Field field;
    final Target target;

    /** The workload's only row, for the builder's pool. */
    Row(Workload workload, Figure figure, Field field, Target target) {
        this(workload.title, workload, figure, Contestant.BUILDER, field, target);
    }

    /** The builder's pool against the JDK's. */
    Row(String title, Workload workload, Figure figure, Target target) {
        this(title, workload, figure, Contestant.BUILDER, Field.JDK_POOL, target);
    }

    /** A figure of the footprint, which is held to a limit and not to a peer. */
    Row(String title, Figure figure, Contestant ours, Target target) {
        this(title, Workload.FOOTPRINT, figure, ours, Field.NOBODY, target);
    }

    /** A figure of the app with 50 pools, which likewise has no peer. */
    Row(String title, Figure figure, Target target) {
        this(title, Workload.OBSERVED, figure, Contestant.STARTER, Field.NOBODY, target);
    }

    Row(String title, Workload workload, Figure figure, Contestant ours, Field field, Target target) {
        this.title = title;
        this.workload = workload;
        this.figure = figure;
        this.ours = ours;
        this.field = field;
        this.target = target;
    }
}
