package dev.pool.spring.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.stats.PoolSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SnapshotsTest {
    private final PoolExecutor pool = PoolExecutor.builder("scraped").build();
    private final Snapshots snapshots = new Snapshots();
    private final List<ToDoubleFunction<PoolExecutor>> figures = Stream.generate(
                    () -> snapshots.figure(PoolSnapshot::submitted))
            .limit(100)
            .toList();

    @AfterEach
    void shutDown() {
        pool.shutdown();
    }

    private void scrape(int from, int to) {
        figures.subList(from, to)
                .forEach(figure -> assertThat(figure.applyAsDouble(pool)).isZero());
    }

    @Test
    void aReadJustAfterAScrapeThatPausedHalfwayIsFresh() {
        scrape(0, 50);
        await().pollDelay(Duration.ofMillis(20)).until(pool::isIdle);
        scrape(50, 100);

        pool.execute(() -> {});

        assertThat(figures.get(0).applyAsDouble(pool)).isOne();
    }

    @Test
    void soIsThatOfAMeterThatTheScrapeDidNotHave() {
        scrape(0, 100);

        pool.execute(() -> {});

        assertThat(snapshots.figure(PoolSnapshot::submitted).applyAsDouble(pool))
                .isOne();
    }
}
