package dev.pool.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** An operator finds a job that another holds up, and frees it, over HTTP. */
class SchedulerEndpointTest {
    private static final String POOL = "/actuator/pools/taskScheduler";

    @EnableScheduling
    static class Jobs {
        final CountDownLatch end = new CountDownLatch(1);

        @Scheduled(fixedDelay = 3_600_000)
        void slow() throws InterruptedException {
            end.await();
        }

        @Scheduled(initialDelay = 200, fixedDelay = 3_600_000)
        void waiting() {}
    }

    private static Scenario scenario(String... keys) {
        return Scenario.of(Jobs.class)
                .with(Library.MVC)
                .properties(keys)
                .properties(
                        "management.endpoints.web.exposure.include=pools",
                        "management.endpoint.pools.access=unrestricted");
    }

    private static Map<String, Object> row(App app, String job) throws Exception {
        List<Map<String, Object>> rows = JsonPath.read(app.get(POOL), "$.jobs[?(@.name == '" + job + "')]");
        return rows.get(0);
    }

    @Test
    void aLateJobIsFoundAndRunsOnceThePoolIsLarger() throws Exception {
        scenario("pool.scheduler.max-size=1").withStarter(app -> {
            await().atMost(Duration.ofSeconds(30)).until(() -> app.get(POOL).contains("LATE_JOB"));
            assertThat(app.get(POOL)).contains("pool.scheduler.max-size");
            assertThat(row(app, "Jobs.slow")).containsEntry("running", true).doesNotContainKey("nextRun");
            assertThat((double) row(app, "Jobs.waiting").get("overdueMillis")).isGreaterThan(5_000);
            assertThat(JsonPath.<Map<String, Object>>read(app.get("/actuator/pools"), "$.watched"))
                    .doesNotContainKey("taskScheduler");

            app.send(app.request(POOL)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"maxSize\": 2}")));
            Map<String, Object> row = await().until(
                            () -> row(app, "Jobs.waiting"),
                            now -> now.containsKey("lastOutcome") && now.containsKey("nextRun"));
            assertThat(row).containsEntry("lastOutcome", "succeeded");
            assertThat((double) row.get("latenessMillis")).isGreaterThan(5_000);
            assertThat(Instant.parse((String) row.get("nextRun")))
                    .isAfter(Instant.now().plusSeconds(3_000));
            app.bean(Jobs.class).end.countDown();
            return assertThat(JsonPath.<Integer>read(app.get(POOL), "$.scheduled"))
                    .isEqualTo(2);
        });
    }

    @Test
    void anAdaptiveSchedulerFindsAThreadForAJobThatIsHeldUp() throws Exception {
        scenario("pool.scheduler.growth=adaptive").withStarter(app -> {
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> row(app, "Jobs.waiting").containsKey("lastOutcome"));
            app.bean(Jobs.class).end.countDown();
            return assertThat(JsonPath.<Map<String, Object>>read(app.get(POOL), "$.settings"))
                    .containsEntry("growth", "adaptive");
        });
    }
}
