package dev.pool.core.internal.pool;

import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.QueueType;
import dev.pool.core.starter.Internals;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PeakReaderTest extends PoolFixture {
    /** The backlog is measured once in a tick. */
    private static void awaitNextTick() {
        long start = System.nanoTime();
        soon(() -> System.nanoTime() - start > 1_000_000);
    }

    private static void awaitRest(PoolExecutor pool) {
        eventually(() -> assertThat(Internals.of(pool).isIdle()).isTrue());
    }

    private static List<Integer> next(PeakReader reader) {
        reader.advance();
        return List.of(reader.active(), reader.queued());
    }

    private void burst(PoolExecutor pool, int queued) {
        Gate gate = occupy(pool);
        for (int i = 0; i < queued; i++) {
            pool.execute(NOTHING);
        }
        awaitNextTick();
        gate.open();
        awaitRest(pool);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void aBurstBetweenTwoLooksIsSeenOnce(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type).queueCapacity(100));
        PeakReader reader = new PeakReader(Internals.of(pool));

        burst(pool, 37);

        assertThat(next(reader)).containsExactly(1, 37);
        assertThat(next(reader)).containsExactly(0, 0);
    }

    @Test
    void busyThreadsAreSeenWhetherTheyAreNewOrWoken() {
        PoolExecutor pool = build(builder().coreSize(5));
        PeakReader reader = new PeakReader(Internals.of(pool));

        for (int busy : new int[] {5, 3}) {
            Stream.generate(() -> occupy(pool)).limit(busy).toList().forEach(Gate::open);
            awaitRest(pool);
            assertThat(next(reader).get(0)).isEqualTo(busy);
        }
    }

    @Test
    void noReaderResetsWhatAnotherReads() {
        PoolExecutor pool = build(oneThread());
        PeakReader often = new PeakReader(Internals.of(pool));
        PeakReader seldom = new PeakReader(Internals.of(pool));

        burst(pool, 20);
        assertThat(next(often)).containsExactly(1, 20);
        PeakReader late = new PeakReader(Internals.of(pool));
        burst(pool, 7);

        assertThat(next(often)).containsExactly(1, 7);
        assertThat(next(late)).containsExactly(1, 7);
        assertThat(next(seldom)).containsExactly(1, 20);
    }

    @Test
    void aBacklogThatIsCancelledBehindABusyThreadIsSeen() {
        PoolExecutor pool = build(oneThread());
        PeakReader reader = new PeakReader(Internals.of(pool));
        occupy(pool);

        Stream.<Future<?>>generate(() -> pool.submit(NOTHING)).limit(9).toList().forEach(task -> task.cancel(false));

        assertThat(next(reader)).containsExactly(1, 9);
        assertThat(next(reader)).containsExactly(1, 0);
    }
}
