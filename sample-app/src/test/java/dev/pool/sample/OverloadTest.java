package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.sample.Http.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tasks of 1 KB outrun the workers in a 128 MB heap. {@code -Doverload.seconds=60} keeps it up for a minute. */
class OverloadTest {
    private static final int SECONDS = Integer.getInteger("overload.seconds", 2);
    private static final long MEGABYTE = 1 << 20;

    /** More than the heap could hold. */
    private static final long TASKS = 150_000;

    @Test
    void rejectsWithFlatMemoryAndTheEndpointKeepsAnswering(@TempDir Path directory) throws IOException {
        try (Child child = new Child(
                directory.resolve("app.log"),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:MarkSweepDeadRatio=0", // Or a full collection leaves up to 5% of garbage in place.
                "-XX:TieredStopAtLevel=1",
                "-Dlifetime=" + (SECONDS + 300),
                "-cp",
                System.getProperty("java.class.path"),
                OverloadedApp.class.getName())) {
            Http app = child.awaitPort("started on port (\\d+)");
            await().atMost(Duration.ofMinutes(1)).until(() -> pool(app).number("outcomes.rejected") > 0);
            long firstSucceeded = pool(app).number("outcomes.succeeded");

            LongSummaryStatistics heap = new LongSummaryStatistics();
            long end = System.nanoTime() + Duration.ofSeconds(SECONDS).toNanos();
            await().atMost(Duration.ofSeconds(SECONDS + 120))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> {
                        heap.accept(app.get("/heap").number("bytes"));
                        Answer pool = pool(app);
                        assertThat(pool.number("queue.size"))
                                .isLessThanOrEqualTo(pool.number("settings.queueCapacity"));
                        return pool.number("submitted") > TASKS && heap.getCount() > 2 && System.nanoTime() - end > 0;
                    });

            Answer pool = pool(app);
            System.out.printf(
                    "%,d submitted, %,d rejected, queue capacity %,d, live heap %.1f to %.1f MB in %d samples%n",
                    pool.number("submitted"),
                    pool.number("outcomes.rejected"),
                    pool.number("settings.queueCapacity"),
                    (double) heap.getMin() / MEGABYTE,
                    (double) heap.getMax() / MEGABYTE,
                    heap.getCount());
            assertThat(heap.getMax() - heap.getMin()).isLessThan(4 * MEGABYTE);
            assertThat(pool.number("outcomes.succeeded")).isGreaterThan(firstSucceeded);
            assertThat(child.log().lines())
                    .as("a summary, not a line for each rejection")
                    .hasSizeLessThan(200);
        }
    }

    private static Answer pool(Http app) {
        Answer pool = app.get("/actuator/pools/applicationTaskExecutor");
        assertThat(pool.status()).isEqualTo(200);
        return pool;
    }
}
