package dev.pool.spring.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.pool.core.diagnosis.Examination;
import dev.pool.core.diagnosis.Finding;
import dev.pool.core.diagnosis.Finding.Kind;
import dev.pool.spring.actuate.SecuredApp;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HealthTest {
    @Test
    void theDetailsCarryEveryFindingAndOnlyALastingDeadlockIsDown() throws Exception {
        try (SecuredApp app = SecuredApp.servlet(
                "management.endpoints.web.exposure.include=health", "management.endpoint.health.show-details=always")) {
            PoolWatcher watcher = app.context.getBean(PoolWatcher.class);
            // Holding its lock keeps the watcher's own rounds out.
            synchronized (watcher) {
                assertThat(health(app, watcher, List.of()).statusCode()).isEqualTo(200);

                HttpResponse<String> troubled = health(
                        app,
                        watcher,
                        Arrays.stream(Kind.values())
                                .map(kind -> new Finding(kind, "Evidence.", "Fix.", false, List.of(), null))
                                .toList());
                assertThat(troubled.statusCode()).isEqualTo(200);
                assertThat(JsonPath.<List<Object>>read(troubled.body(), "components.pools.details.mail.findings"))
                        .hasSize(Kind.values().length)
                        .contains(Map.of("kind", "SATURATED", "message", "Evidence.", "fix", "Fix."));

                HttpResponse<String> dead =
                        health(app, watcher, List.of(new Finding(Kind.SELF_DEADLOCK, "", "", true, List.of(), null)));
                assertThat(dead.statusCode()).isEqualTo(503);
                assertThat(JsonPath.<String>read(dead.body(), "components.pools.status"))
                        .isEqualTo("DOWN");

                assertThat(health(app, watcher, List.of()).statusCode()).isEqualTo(200);
            }
            assertThat(app.get("/pools/ui/index.html").statusCode())
                    .as("the page of an endpoint that is not exposed")
                    .isEqualTo(404);
        }
    }

    private static HttpResponse<String> health(SecuredApp app, PoolWatcher watcher, List<Finding> findings)
            throws Exception {
        watcher.recording("mail")
                .add(new Examination(app.mail().view().snapshot(), findings, Map.of()), app.mail(), Instant.now());
        return app.get("/health");
    }
}
