package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** The README's walk-through, with the faults side by side, since the slow ones take ten seconds to show. */
class FaultsTest {
    private Http shop;

    @Test
    void eachFaultIsFoundAndRecoveredFrom() {
        try (ConfigurableApplicationContext context = SampleApplication.shop().run("--server.port=0")) {
            shop = Http.of(context);
            assertThat(shop.post("/faults/meteor").body()).contains("The faults are [losing-tasks,");
            List.of("self-deadlock", "stuck-task", "saturated", "max-unreachable")
                    .forEach(fault ->
                            assertThat(shop.post("/faults/" + fault).status()).isEqualTo(200));

            assertThat(message("reports", "SELF_DEADLOCK"))
                    .contains("'ReportService.build' waits at", "ReportService.java:", "for 'ChartService.draw'");
            assertThat(message("exports", "STUCK_TASK")).contains("'PartnerService.exportCatalogue' has run");
            assertThat(message("exports", "SATURATED")).contains("'PartnerService.export", "mostly wait");
            assertThat(message("imports", "MAX_UNREACHABLE")).contains("1 of its 8 threads");
            eventually(() -> shop.get("/actuator/health").status() == 503);

            shop.post("/faults/losing-tasks");
            shop.delete("/faults/self-deadlock");
            eventually(() -> shop.get("/actuator/health").status() == 200);
            assertThat(message("exports", "LOSING_TASKS")).contains("rejected");

            shop.delete("/faults");
            eventually(() -> shop.get("/actuator/pools")
                    .<List<String>>at("pools.*.findings[*].kind")
                    .equals(List.of("LOSING_TASKS")));
            assertThat(shop.get("/actuator/pools").<List<String>>at("pools.*.history[?(@.cleared)].finding.kind"))
                    .containsExactlyInAnyOrder("SELF_DEADLOCK", "STUCK_TASK", "SATURATED", "MAX_UNREACHABLE");
        }
    }

    @Test
    @Tag("slow")
    void theRequestPoolIsTracedThroughTheHandMadeExecutorToItsLock() {
        try (ConfigurableApplicationContext context = SampleApplication.shop().run("--server.port=0")) {
            shop = Http.of(context);
            shop.post("/faults/request-pool");

            assertThat(field("tomcat", "SATURATED", "bottleneck"))
                    .startsWith("Tomcat's 200 threads wait for pool 'labels' at LabelController.java:")
                    .contains("whose threads wait for a lock at LabelController.java:", "held by thread 'labels-");
            assertThat(shop.get("/actuator/health").status()).isEqualTo(200);

            shop.delete("/faults");
            eventually(() -> shop.get("/actuator/pools")
                    .<List<String>>at("watched.*.findings[*].kind")
                    .isEmpty());
        }
    }

    private String message(String pool, String kind) {
        return field(pool, kind, "message");
    }

    private String field(String pool, String kind, String field) {
        Callable<List<Map<String, Object>>> found =
                () -> shop.get("/actuator/pools/" + pool).at("findings[?(@.kind == '" + kind + "')]");
        return (String) await().alias(kind)
                .atMost(Duration.ofSeconds(40))
                .until(found, findings -> !findings.isEmpty())
                .get(0)
                .get(field);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(40)).until(condition);
    }
}
