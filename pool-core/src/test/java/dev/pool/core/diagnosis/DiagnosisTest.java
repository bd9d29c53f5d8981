package dev.pool.core.diagnosis;

import static dev.pool.core.diagnosis.Finding.Kind.LOSING_TASKS;
import static dev.pool.core.diagnosis.Finding.Kind.MAX_UNREACHABLE;
import static dev.pool.core.diagnosis.Finding.Kind.SATURATED;
import static dev.pool.core.diagnosis.Finding.Kind.SELF_DEADLOCK;
import static dev.pool.core.diagnosis.Finding.Kind.STUCK_TASK;
import static dev.pool.core.diagnosis.Model.SECOND;
import static dev.pool.core.diagnosis.Model.pool;
import static dev.pool.core.diagnosis.internal.threads.Activity.AWAITING_FUTURE;
import static dev.pool.core.diagnosis.internal.threads.Activity.AWAITING_LATCH;
import static dev.pool.core.diagnosis.internal.threads.Activity.COMPUTING;
import static dev.pool.core.diagnosis.internal.threads.Activity.LOCKING;
import static dev.pool.core.diagnosis.internal.threads.Activity.SLEEPING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.pool.core.PoolBuilder;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.core.diagnosis.internal.threads.Activity;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunningTask.Awaited;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("UnnecessaryLambda") // Named changes keep the tables short.
class DiagnosisTest {
    private static final UnaryOperator<PoolBuilder> AS_IT_IS = builder -> builder;
    private static final UnaryOperator<PoolBuilder> MAX_8 = builder -> builder.maxSize(8);
    private static final UnaryOperator<PoolBuilder> THREADS_FIRST =
            builder -> builder.maxSize(8).growth(Growth.THREADS_FIRST);

    private static Arguments row(String story, Model pool, Kind... kinds) {
        return argumentSet(story, pool, List.of(kinds));
    }

    private static Model selfWaiting(UnaryOperator<PoolBuilder> change) {
        return pool(2, change).allAwaitingQueued("a", false);
    }

    private static Model inferred(
            UnaryOperator<PoolBuilder> change, Activity activity, long childAge, boolean mayBeAwaited) {
        Model pool = pool(2, change).doing(activity);
        return pool.holdingChildrenOf(pool, childAge, mayBeAwaited);
    }

    private static Model inferred(Activity activity, boolean mayBeAwaited) {
        return inferred(AS_IT_IS, activity, SECOND, mayBeAwaited);
    }

    static Stream<Arguments> stories() {
        return Stream.of(
                row("idle", pool(2).withIdle(2).run(40, 0, 0)),
                row("busy and keeping up", pool(2).run(40, 100, 100)),
                row("a steady backlog", pool(2).run(1, 150, 100).run(40, 100, 100)),
                row(
                        "a backlog that creeps within noise",
                        pool(2).run(1, 1050, 1000).run(20, 1001, 1000)),
                row("one burst that drains slowly", pool(2).run(1, 900, 10).run(12, 0, 10)),
                row("four seconds of overload", pool(2).run(4, 200, 10).run(7, 0, 10)),
                row(
                        "a burst on top of a backlog",
                        pool(2).run(1, 100, 10).run(8, 10, 10).run(3, 200, 10)),
                row("long tasks and a queue", pool(2).stall(30)),
                row("overload", pool(2).run(11, 30, 20), SATURATED),
                row("overload, not yet a trend", pool(2).run(10, 30, 20)),
                row("overload that has ended", pool(2).run(20, 30, 20).run(6, 0, 20)),
                row("overload at a full queue", pool(2).run(20, 300, 20), SATURATED, LOSING_TASKS),
                row(
                        "overload with no queue",
                        pool(2, b -> b.queueCapacity(0)).run(11, 30, 20),
                        SATURATED,
                        LOSING_TASKS),
                row("a backlog under max", pool(2, MAX_8).run(1, 500, 20).run(10, 0, 20), MAX_UNREACHABLE),
                row("a short backlog under max", pool(2, MAX_8).run(1, 150, 20).run(5, 0, 20)),
                row(
                        "a backlog under max beside idle threads",
                        pool(4, MAX_8).withIdle(3).run(1, 500, 20).run(10, 0, 20)),
                row("overload under max", pool(2, MAX_8).run(11, 30, 20), SATURATED, MAX_UNREACHABLE),
                row("just under stuck-after", pool(2).run(60, 0, 0)),
                row("past stuck-after", pool(2).run(61, 0, 0), STUCK_TASK),
                row("endless, past stuck-after", pool(2).endless().run(61, 0, 0)),
                row("a rejection", pool(2).end(1, Outcome.REJECTED).run(25, 1, 1), LOSING_TASKS),
                row("a discard", pool(2).end(1, Outcome.DISCARDED).run(1, 1, 1), LOSING_TASKS),
                row("an expiry", pool(2).end(1, Outcome.EXPIRED).run(1, 1, 1), LOSING_TASKS),
                row("a rejection long ago", pool(2).end(1, Outcome.REJECTED).run(31, 1, 1)),
                row(
                        "failures and cancellations",
                        pool(2).end(9, Outcome.FAILED).end(9, Outcome.CANCELLED).run(1, 1, 1)),
                row("all wait for their own queue", selfWaiting(AS_IT_IS).stall(3), SELF_DEADLOCK),
                row("the same, for a moment", selfWaiting(AS_IT_IS).stall(2)),
                row(
                        "the same, while tasks return",
                        selfWaiting(AS_IT_IS).run(1, 9, 0).run(9, 1, 1)),
                row("the same, below max", selfWaiting(MAX_8).run(20, 9, 0), SELF_DEADLOCK),
                row("the same, but able to grow", selfWaiting(THREADS_FIRST).stall(5)),
                row(
                        "the same, but a full queue will grow it",
                        selfWaiting(b -> b.maxSize(8).queueCapacity(5)).stall(5)),
                row(
                        "the same, but one is idle",
                        selfWaiting(AS_IT_IS).withIdle(1).stall(5)),
                row(
                        "only one waits",
                        pool(2).awaiting(0, new Awaited("a", "child", null, false))
                                .stall(5)),
                row(
                        "all wait for an unknown pool",
                        pool(2).allAwaitingQueued("elsewhere", false).stall(5)),
                row(
                        "all wait on a future, with children",
                        inferred(AWAITING_FUTURE, true).stall(3),
                        SELF_DEADLOCK),
                row(
                        "all wait on a latch, with children",
                        inferred(AWAITING_LATCH, false).stall(3),
                        SELF_DEADLOCK),
                row(
                        "nobody can be waiting for the children",
                        inferred(AWAITING_FUTURE, false).stall(5)),
                row(
                        "the parents wait in some other way",
                        inferred(SLEEPING, true).stall(5)),
                row(
                        "the children are of earlier tasks",
                        inferred(AS_IT_IS, AWAITING_FUTURE, 99 * SECOND, true).stall(5)),
                row(
                        "all wait on a latch, without children",
                        pool(2).doing(AWAITING_LATCH).stall(5)));
    }

    @ParameterizedTest
    @MethodSource("stories")
    void findsWhatIsWrongAndNothingElse(Model pool, List<Kind> kinds) {
        assertThat(Model.diagnose(pool).get("a")).extracting(Finding::kind).isEqualTo(kinds);
    }

    static Stream<Arguments> deadlocks() {
        UnaryOperator<PoolBuilder> expiring = builder -> builder.queueTimeout(Duration.ofMinutes(5));
        return Stream.of(
                argumentSet("young", selfWaiting(AS_IT_IS).stall(9), false),
                argumentSet("ten seconds old", selfWaiting(AS_IT_IS).stall(10), true),
                argumentSet("an hour old", selfWaiting(AS_IT_IS).stall(3600), true),
                argumentSet(
                        "with a timeout", pool(2).allAwaitingQueued("a", true).stall(100), false),
                argumentSet("inferred", inferred(AWAITING_FUTURE, true).stall(30), false),
                argumentSet(
                        "inferred, past stuck-after",
                        inferred(AWAITING_FUTURE, true).stall(60),
                        true),
                argumentSet(
                        "inferred, with a queue-timeout",
                        inferred(expiring, AWAITING_FUTURE, 0, true).stall(60),
                        false));
    }

    @ParameterizedTest
    @MethodSource("deadlocks")
    void onlyAnOldDeadlockThatNothingWillEndIsLasting(Model pool, boolean lasting) {
        assertThat(first(pool)).returns(SELF_DEADLOCK, Finding::kind).returns(lasting, Finding::lasting);
    }

    static Stream<Arguments> advice() {
        return Stream.of(
                argumentSet(
                        "waiting", pool(2).run(11, 30, 20), "mostly wait.", "Raise core-size and max-size to 4, if"),
                argumentSet(
                        "threads-first",
                        pool(8, THREADS_FIRST).run(11, 40, 20),
                        "mostly wait.",
                        "Raise max-size to 20,"),
                argumentSet("room under max", pool(2, MAX_8).run(11, 30, 20), "mostly wait.", "Raise core-size to 4,"),
                argumentSet(
                        "computing on every processor",
                        pool(4).doing(COMPUTING).run(11, 30, 20),
                        "mostly compute.",
                        "More threads would not help: these already fill 4 processors."),
                argumentSet(
                        "computing beside idle processors",
                        pool(2).doing(COMPUTING).run(11, 90, 20),
                        "mostly compute.",
                        "Raise core-size and max-size to 4. That alone will not keep up."),
                argumentSet(
                        "on one lock",
                        pool(2).doing(LOCKING).run(11, 30, 20),
                        "wait for a lock",
                        "More threads would not help: they would queue"),
                argumentSet(
                        "behind one key",
                        pool(4).withIdle(3).run(11, 30, 20),
                        "finish at 20/s",
                        "More threads would not help: some are idle"),
                argumentSet(
                        "just resized",
                        pool(2).run(11, 90, 20).resize(4).run(3, 90, 40),
                        "mostly wait.",
                        "The sizes have just changed"),
                argumentSet(
                        "resized with a gain",
                        pool(2).run(11, 60, 20).resize(4).run(12, 60, 40),
                        "finish at 40/s",
                        "Raise core-size and max-size to 8,"),
                argumentSet(
                        "resized in vain",
                        pool(2).run(11, 30, 20).resize(4).run(12, 30, 21),
                        "finish at 21/s",
                        "More threads would not help: 4 finish 21/s, and 2 finished 20/s."),
                argumentSet(
                        "resized after its losses",
                        pool(2).end(5, Outcome.REJECTED).run(2, 1, 1).resize(4).run(2, 1, 1),
                        "lost 5 tasks",
                        "The settings have changed since"),
                argumentSet(
                        "resized and still losing",
                        pool(2).end(5, Outcome.REJECTED)
                                .run(2, 1, 1)
                                .resize(4)
                                .run(2, 1, 1)
                                .end(1, Outcome.REJECTED)
                                .run(1, 1, 1),
                        "lost 6 tasks",
                        "For bursts, raise"),
                argumentSet("stalled", pool(2).run(11, 30, 0), "finish at 0/s", "No task has finished in 10 s"),
                argumentSet("full", pool(2).run(20, 300, 20), "The queue is full (1000).", "Raise"),
                argumentSet(
                        "shut down",
                        pool(2).shutDown().end(3, Outcome.REJECTED).run(1, 0, 0),
                        "lost 3 tasks in the last 30 s: 3 rejected",
                        "The pool has been shut down."),
                argumentSet(
                        "expiring",
                        pool(2, b -> b.runTimeout(Duration.ofSeconds(2)))
                                .end(1, Outcome.EXPIRED)
                                .run(1, 0, 0),
                        "1 expired. 'parent' makes up 100%",
                        "Tasks that expire need more threads, or a longer queue-timeout (none) or run-timeout (2s)"));
    }

    @ParameterizedTest
    @MethodSource("advice")
    void adviceFollowsTheEvidence(Model pool, String evidence, String fix) {
        assertThat(first(pool).message()).contains(evidence);
        assertThat(first(pool).fix()).startsWith(fix);
    }

    @Test
    void aSaturationBeganWhenItsBacklogBeganToGrow() {
        Model afterCalm = pool(2).run(40, 5, 20).run(14, 30, 20);
        Model afterSteadyBacklog = pool(2).run(1, 100, 20).run(60, 20, 20).run(12, 30, 20);

        assertThat(Onsets.ageNanos(Finding.Kind.SATURATED, afterCalm.timeline)).isEqualTo(14 * Model.SECOND);
        assertThat(Onsets.ageNanos(Finding.Kind.SATURATED, afterSteadyBacklog.timeline))
                .isEqualTo(12 * Model.SECOND);
    }

    @Test
    void saturationGivesBothRatesTheTimeLeftAndTheName() {
        assertThat(first(pool(2).run(11, 30, 20)).message())
                .isEqualTo("Tasks arrive at 30/s and finish at 20/s. The queue holds 110 of 1000 and will be full in"
                        + " about 89 s. 'parent' holds 100% of the thread time, and the threads mostly wait.");
    }

    @Test
    void aDeadlockNamesBothMethodsAndTheLine() {
        assertThat(first(selfWaiting(MAX_8).stall(3)))
                .returns(
                        "Both threads wait for tasks that cannot start, with 5 tasks queued: 'parent' waits at"
                                + " com.example.Orders.place(Orders.java:42) for 'child', queued in this pool.",
                        Finding::message)
                .extracting(Finding::fix)
                .asString()
                .contains("raise core-size: it may take 7 threads");
    }

    static Stream<Arguments> keysToChange() {
        UnaryOperator<PoolBuilder> blocking = builder -> builder.rejectionPolicy(RejectionPolicy.BLOCK);
        return Stream.of(
                Arguments.of(selfWaiting(MAX_8).stall(3), "core-size"),
                Arguments.of(pool(2).run(61, 0, 0), "run-timeout"),
                Arguments.of(pool(2).run(61, 0, 0), "stuck-after"),
                Arguments.of(pool(2).run(11, 30, 20), "core-size and max-size"),
                Arguments.of(pool(2, MAX_8).run(1, 500, 20).run(10, 0, 20), "growth"),
                Arguments.of(pool(2).end(1, Outcome.REJECTED).run(1, 1, 1), "queue-capacity"),
                Arguments.of(pool(2).end(1, Outcome.REJECTED).run(1, 1, 1), "rejection-policy"),
                Arguments.of(pool(2, blocking).end(1, Outcome.REJECTED).run(1, 1, 1), "block-timeout"),
                Arguments.of(pool(2).end(1, Outcome.EXPIRED).run(1, 1, 1), "queue-timeout"));
    }

    @ParameterizedTest
    @MethodSource("keysToChange")
    void aFixNamesItsKeyWithThePoolsPrefix(Model pool, String key) {
        assertThat(Model.diagnose(name -> "pools." + name + ".", pool).get("a"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.fix()).contains(" pools.a." + key));
    }

    @Test
    void noFindingAdvisesMoreThreadsForALock() {
        Model heldBack = pool(2, MAX_8).doing(LOCKING).run(11, 30, 20);
        Model losing = pool(2).doing(LOCKING).run(20, 300, 20);

        assertThat(Stream.of(heldBack, losing).flatMap(pool -> Model.diagnose(pool).get("a").stream()))
                .hasSize(4)
                .allSatisfy(finding -> {
                    assertThat(finding.bottleneck()).isEqualTo("The 2 threads wait for a lock at Orders.java:42.");
                    assertThat(finding.fix())
                            .contains("More threads would not help")
                            .doesNotContain("max-size", "core-size", "growth");
                });
    }

    @Test
    void equalStacksAreGrouped() {
        assertThat(first(pool(3).run(61, 0, 0)).stacks()).singleElement().satisfies(group -> {
            assertThat(group.count()).isEqualTo(3);
            assertThat(group.longestRunMillis()).isEqualTo(61_000);
            assertThat(group.frames()).endsWith("com.example.Orders.place(Orders.java:42)");
        });
    }

    @Test
    void aCycleOfPoolsIsADeadlockOfEachButNotOfAPoolThatOnlyWaitsForIt() {
        Model a = pool(2).allAwaitingQueued("b", false).stall(3);
        Model b = new Model("b", 1, AS_IT_IS).allAwaitingQueued("a", false).stall(3);
        Model bystander =
                new Model("c", 1, AS_IT_IS).allAwaitingQueued("a", false).stall(3);

        var findings = Model.diagnose(a, b, bystander);

        assertThat(findings.get("a").get(0).message()).contains("queued in pool 'b'", "'parent' in pool 'b' waits");
        assertThat(findings.get("b")).extracting(Finding::kind).containsExactly(SELF_DEADLOCK);
        assertThat(findings.get("c")).isEmpty();
    }

    @Test
    void oneFreeWorkerAnywhereBreaksTheCycle() {
        Model a = pool(2).allAwaitingQueued("b", false).stall(3);
        Model b = new Model("b", 2, AS_IT_IS)
                .awaiting(0, new Awaited("a", "child", null, false))
                .stall(3);

        assertThat(Model.diagnose(a, b).values()).allMatch(List::isEmpty);
    }

    @Test
    void aCycleMayPassThroughARunningTaskOfAPoolWithThreadsToSpare() {
        Model b = new Model("b", 2, AS_IT_IS)
                .awaiting(0, new Awaited("a", "child", null, false))
                .run(4, 0, 0);
        Model a = pool(1).awaiting(0, new Awaited("b", "middle", b.workers.get(0), false))
                .stall(3);

        assertThat(Model.diagnose(a, b).get("a").get(0).message()).contains("'middle', running in pool 'b'");
        assertThat(Model.diagnose(a, b).get("b")).isEmpty();
    }

    @Test
    void theMemoryOfAPoolIsBounded() {
        assertThat(pool(2).run(1000, 5, 5).timeline.observations()).hasSize(1);
        assertThat(pool(2).run(1000, 300, 20).timeline.observations())
                .hasSizeLessThan(22)
                .filteredOn(seen -> !seen.running().isEmpty()
                        || !seen.snapshot().pool().running().isEmpty())
                .hasSize(1);
    }

    private static Finding first(Model pool) {
        return Model.diagnose(pool).get("a").get(0);
    }
}
