package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.Stage;
import dev.pool.bench.measure.Sample;
import java.time.Duration;

/** What one fork does. Several rows may read the figures of one workload. */
public enum Workload {
    FLOODS("Floods of tiny tasks, as producers on workers", 2.5),
    ROUND_TRIP("`submit(…).get()`, one at a time", 1),
    INVOKE_ALL("`invokeAll` of 16 tasks", 1),
    MANY_CALLERS("64 callers that each wait for one task", 1),
    COMPUTING("10 µs tasks", 0.6),
    BLOCKING("1 ms blocking tasks on 200 workers", 0.8),
    LIGHT_LOAD("10,000 tasks a second", 1),
    HALF_LOAD("Half load", 1),
    OVERSUBSCRIBED("Oversubscribed cores", 2),
    FOOTPRINT("Footprint", 1),
    KEYS("Tiny tasks ordered by key", 2),
    SLOW_KEY("Fast keys beside one slow key", 1),
    PRIORITY("Tiny tasks of eight priorities", 2),
    WAVES("10,000 blocking tasks on virtual threads", 1.5),
    TIMEOUTS("Tiny tasks with timeouts that never fire", 1),
    EXPIRIES("10,000 timeouts due together", 1),
    TIMERS("Setting and cancelling timers, 50,000 pending for each thread", 1.5),
    MANY_TIMERS("A million pending timers", 2),
    FIRINGS("100,000 timers a second", 1),
    ASYNC("Floods of `@Async` calls", 1.7),
    OBSERVED("An app with 50 pools", 2.5),
    STARTUP("Startup", 1);

    public final String title;

    /** The length of an iteration, as a multiple of the one asked for. */
    public final double length;

    Workload(String title, double length) {
        this.title = title;
        this.length = length;
    }

    public Sample measure(Contestant contestant, Duration time) throws Exception {
        return switch (this) {
            case FLOODS, KEYS, PRIORITY -> Throughput.floods(contestant, time);
            case ROUND_TRIP -> Throughput.roundTrips(contestant, 1, time);
            case INVOKE_ALL -> Throughput.invokeAll(contestant, time);
            case MANY_CALLERS -> Throughput.roundTrips(contestant, 64, time);
            case COMPUTING -> Throughput.computing(contestant, time);
            case BLOCKING -> Throughput.blocking(contestant, time);
            case LIGHT_LOAD -> Paced.lightLoad(contestant, time);
            case HALF_LOAD -> Paced.halfLoad(contestant, time);
            case OVERSUBSCRIBED -> Oversubscribed.measure(contestant, time);
            case FOOTPRINT -> Footprint.measure(contestant, time);
            case TIMEOUTS -> Throughput.flood(contestant, time);
            case EXPIRIES -> Expiries.measure(contestant);
            case TIMERS -> Timers.churn(contestant, time);
            case MANY_TIMERS -> Timers.scale(contestant, time);
            case FIRINGS -> Timers.lateness(contestant, time);
            case SLOW_KEY -> Paced.slowKey(contestant, time);
            case ASYNC -> InSpring.asyncFloods(contestant, time);
            case OBSERVED -> Observed.measure(time);
            case STARTUP -> InSpring.startup(contestant);
            case WAVES -> Throughput.waves(contestant, time);
        };
    }

    /** Any pool can run any of the pools' workloads, and the apps have their own. */
    public boolean admits(Contestant contestant) {
        return switch (this) {
            case ASYNC, STARTUP -> contestant.stage() != Stage.PLAIN;
            case OBSERVED -> contestant.stage() == Stage.STARTER;
            case EXPIRIES -> contestant == Contestant.BUILDER || contestant == Contestant.BUILDER_VIRTUAL;
            case TIMERS, MANY_TIMERS, FIRINGS -> contestant.isScheduler();
            default -> contestant.stage() == Stage.PLAIN && !contestant.isScheduler();
        };
    }

    /** Some workloads need every core, so they must wait until the compiler's threads have gone quiet. */
    public int warmUps(long millis) {
        return switch (this) {
            case ROUND_TRIP,
                    INVOKE_ALL,
                    HALF_LOAD,
                    LIGHT_LOAD,
                    KEYS,
                    PRIORITY,
                    COMPUTING,
                    WAVES,
                    EXPIRIES,
                    FIRINGS,
                    TIMERS -> (int) Math.ceil(1800.0 / millis);
            default -> 1;
        };
    }

    /** More than asked for where forks differ widely, and fewer where they agree. */
    public int rounds(int asked) {
        return switch (this) {
            case MANY_CALLERS, STARTUP -> 2 * asked;
            case OBSERVED -> (asked + 1) / 2;
            case FOOTPRINT -> 1;
            default -> asked;
        };
    }
}
