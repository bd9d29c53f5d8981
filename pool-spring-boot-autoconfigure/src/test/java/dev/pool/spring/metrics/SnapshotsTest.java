package dev.pool.spring.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
    private final PoolExecutor pool = PoolExecutor.builder("mail").build();
    private final Snapshots snapshots = new Snapshots();
    private final Set<PoolSnapshot> taken = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<ToDoubleFunction<PoolExecutor>> figures = Stream.generate(() -> snapshots.figure(snapshot -> {
                taken.add(snapshot);
                return (double) snapshot.submitted();
            }))
            .limit(5000)
            .toList();

    @AfterEach
    void stop() {
        pool.shutdown();
    }

    private void read(int from, int to) {
        assertThat(figures.subList(from, to).stream().map(figure -> figure.applyAsDouble(pool)))
                .containsOnly(0.0);
    }

    @Test
    void theMetersOfAScrapeShareSnapshots() {
        read(0, figures.size());

        assertThat(taken.size()).isLessThan(figures.size() / 10);
    }

    @Test
    void aFewReadsInARowShareNothing() {
        for (int read = 0; read < 10; read++) {
            pool.execute(() -> {});
            assertThat(figures.get(read).applyAsDouble(pool)).isEqualTo(read + 1);
        }
    }

    @Test
    void aRepeatedReadEndsTheSharing() {
        read(0, 100);
        pool.execute(() -> {});

        assertThat(figures.get(99).applyAsDouble(pool)).isEqualTo(1);
    }

    @Test
    void aPauseEndsTheSharing() {
        read(0, 100);
        pool.execute(() -> {});
        await().pollDelay(Duration.ofMillis(10)).until(Internals.of(pool)::isIdle);

        assertThat(figures.get(100).applyAsDouble(pool)).isEqualTo(1);
    }

    @Test
    void aReadJustAfterAScrapeThatPausedHalfwayIsFresh() {
        read(0, 50);
        await().pollDelay(Duration.ofMillis(10)).until(Internals.of(pool)::isIdle);
        read(50, 100);
        pool.execute(() -> {});

        assertThat(figures.get(0).applyAsDouble(pool)).isEqualTo(1);
    }

    @Test
    void soIsThatOfAMeterThatTheScrapeDidNotHave() {
        read(0, 100);
        pool.execute(() -> {});

        assertThat(snapshots.figure(PoolSnapshot::submitted).applyAsDouble(pool))
                .isEqualTo(1);
    }
}
