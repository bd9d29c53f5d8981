package dev.pool.core.internal.pool;

import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.awaitParked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.QueuedTask;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotTest extends PoolFixture {
    private static TaskStats row(PoolSnapshot snapshot, String task) {
        return snapshot.tasks().stream()
                .filter(row -> row.name().equals(task))
                .findAny()
                .orElseThrow();
    }

    @Test
    void aPercentileWithNoSamplesIsAbsent() {
        PoolSnapshot snapshot = build(builder()).snapshot();

        assertThat(snapshot.waitTime().recent()).isNull();
        assertThat(snapshot.runTime().recent()).isNull();
        assertThat(snapshot.outcomes()).containsOnlyKeys(Outcome.values());
        assertThat(snapshot.name()).isEqualTo(name);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void staysTrueWhileThePoolIsStalled(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type));
        Gate gate = gate();
        long start = System.nanoTime();
        pool.execute(TaskOptions.named("stuck"), gate);
        gate.awaitEntered();
        pool.execute(NOTHING);
        pool.execute(TaskOptions.named("mail"), NOTHING);

        eventually(() -> assertThat(pool.snapshot().oldestWaitNanos()).isGreaterThan(BRIEF.toNanos()));
        PoolSnapshot stalled = pool.snapshot();

        assertThat(stalled.longestRunNanos()).isBetween(BRIEF.toNanos(), System.nanoTime() - start);
        assertThat(stalled.running())
                .extracting(RunningTask::name, RunningTask::thread)
                .containsExactly(tuple("stuck", gate.thread()));
        assertThat(List.of(stalled.threads(), stalled.queued())).containsExactly(1, 2);
        assertThat(stalled.tasks())
                .extracting(TaskStats::name, TaskStats::running, TaskStats::queued)
                .containsExactlyInAnyOrder(
                        tuple("stuck", 1, 0L), tuple("mail", 0, 1L), tuple(TaskStats.UNNAMED, 0, 1L));
        assertThat(Internals.of(pool).queuedTasks(5, System.nanoTime()))
                .extracting(QueuedTask::name)
                .containsExactly(TaskStats.UNNAMED, "mail");
        assertThat(Internals.of(pool).isIdle()).isFalse();

        gate.open();
        finish(pool);
        PoolSnapshot end = pool.snapshot();
        long elapsed = System.nanoTime() - start;
        assertThat(row(end, "stuck").runTime().recent().max()).isBetween(BRIEF.toNanos(), elapsed);
        assertThat(row(end, TaskStats.UNNAMED).waitTime().recent().max()).isBetween(BRIEF.toNanos(), elapsed);
    }

    @Test
    void idleTimeIsNotCountedAsRunTime() {
        PoolExecutor pool = build(oneThread());
        Thread worker = resultOf(pool.submit(Thread::currentThread));
        awaitParked(worker);
        Awaitility.await().pollDelay(BRIEF).until(Internals.of(pool)::isIdle);
        long start = System.nanoTime();

        pool.execute(TaskOptions.named("late"), NOTHING);
        finish(pool);

        assertThat(row(pool.snapshot(), "late").runTime().recent().max())
                .isLessThanOrEqualTo(System.nanoTime() - start);
    }

    @Test
    void showsWhichTaskAWorkerWaitsFor() {
        PoolExecutor pool = build(oneThread());

        Future<?> outer = pool.submit(
                () -> pool.submit(TaskOptions.named("inner"), () -> 1).get());

        eventually(() -> assertThat(pool.snapshot().running())
                .extracting(RunningTask::awaits)
                .doesNotContainNull()
                .extracting(RunningTask.Awaited::pool, RunningTask.Awaited::name, RunningTask.Awaited::runner)
                .containsExactly(tuple(name, "inner", null)));
        outer.cancel(true);
    }

    @Test
    void namesPastTheCapAreCountedTogether() {
        PoolExecutor pool = build(builder());

        IntStream.range(0, TaskStats.MOST_NAMES + 50).forEach(i -> pool.execute(TaskOptions.named("n" + i), NOTHING));
        pool.execute(TaskOptions.named("n0"), NOTHING);
        finish(pool);

        PoolSnapshot end = pool.snapshot();
        assertThat(end.tasks()).hasSize(TaskStats.MOST_NAMES + 1);
        assertThat(row(end, TaskStats.OTHER).outcomes()).containsEntry(SUCCEEDED, 50L);
        assertThat(row(end, "n0").outcomes()).containsEntry(SUCCEEDED, 2L);
    }

    @Test
    void anObserverHearsEachNameOnceWhetherItCameBeforeOrAfter() {
        PoolExecutor pool = build(builder());
        pool.execute(TaskOptions.named("before"), NOTHING);

        Internals.of(pool).onTaskName(task -> explode());
        Internals.of(pool).onTaskName(events::add);
        Stream.of("before", "after", "after").forEach(task -> pool.execute(TaskOptions.named(task), NOTHING));

        assertThat(events).containsOnlyOnce("before", "after");
        assertOutcomes(pool, Map.of(SUCCEEDED, 4));
    }

    @Test
    void countsNeverFallWhileThreadsComeAndGo() {
        PoolExecutor pool =
                build(builder().coreSize(4).keepAlive(Duration.ofNanos(1)).queueCapacity(100_000));
        Future<?> producer =
                CompletableFuture.runAsync(() -> IntStream.range(0, 100_000).forEach(i -> pool.execute(NOTHING)));

        for (PoolSnapshot last = pool.snapshot();
                !producer.isDone() || !Internals.of(pool).isIdle(); ) {
            PoolSnapshot next = pool.snapshot();
            assertThat(next.count(SUCCEEDED)).isBetween(last.count(SUCCEEDED), next.submitted());
            assertThat(next.runTime().count())
                    .isGreaterThanOrEqualTo(last.runTime().count());
            assertThat(next.waitTime().totalNanos())
                    .isGreaterThanOrEqualTo(last.waitTime().totalNanos());
            last = next;
        }

        assertOutcomes(pool, Map.of(SUCCEEDED, 100_000));
    }

    @Test
    void announcesOtherOnceATaskIsCountedThere() {
        PoolExecutor pool = build(builder());
        Internals.of(pool).onTaskName(events::add);

        pool.execute(TaskOptions.named(TaskStats.OTHER), NOTHING);

        assertThat(events).containsExactly(TaskStats.UNNAMED, TaskStats.OTHER);
    }
}
