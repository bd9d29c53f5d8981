package dev.pool.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.pool.sample.Http.Answer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ConfigurableApplicationContext;

/** The alert rules and the dashboard, against the {@code prometheus} and {@code promtool} on the path. */
@Tag("prometheus")
class PrometheusTest {
    private static final Path FLEET = Path.of("../docs/fleet").toAbsolutePath().normalize();

    @Test
    void theAlertRulesPassTheirTests() throws Exception {
        Process promtool = new ProcessBuilder(
                        "promtool",
                        "test",
                        "rules",
                        FLEET.resolve("alerts-test.yml").toString())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(promtool.getInputStream().readAllBytes(), UTF_8)).contains("SUCCESS");
        assertThat(promtool.waitFor()).isZero();
    }

    @Test
    void everyQueryOfTheDashboardFindsDataAndAnAlertFires(@TempDir Path directory) throws IOException {
        try (ConfigurableApplicationContext context = SampleApplication.shop().run("--server.port=0");
                Child server = prometheus(directory, Http.of(context))) {
            Http shop = Http.of(context);
            Http prometheus = server.awaitPort("Listening on.*address=127\\.0\\.0\\.1:(\\d+)");
            // So that the panels of findings and losses have something to show.
            shop.post("/actuator/pools/mail", "{\"queueCapacity\": 1}");

            List<String> queries = queries();
            assertThat(queries).hasSizeGreaterThan(20);
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                shop.post("/burst?orders=40");
                assertThat(queries).allSatisfy(query -> {
                    Answer answer = prometheus.get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
                    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
                    assertThat(answer.<List<String>>at("data.result[*].value[1]"))
                            .isNotEmpty()
                            .doesNotContain("NaN");
                });
            });
        }
    }

    private static Child prometheus(Path directory, Http shop) throws IOException {
        Path configuration = Files.writeString(
                directory.resolve("prometheus.yml"), """
                global: {scrape_interval: 500ms, evaluation_interval: 500ms}
                rule_files: ['%s']
                scrape_configs:
                  - job_name: shop
                    metrics_path: /actuator/prometheus
                    static_configs: [{targets: ['127.0.0.1:%d']}]
                """.formatted(FLEET.resolve("alerts.yml"), shop.port()));
        return new Child(
                directory.resolve("prometheus.log"),
                "prometheus",
                "--config.file=" + configuration,
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=127.0.0.1:0");
    }

    /** The panels' and the variables' queries, with the variables as Grafana fills them in, and the rules' series. */
    private static List<String> queries() throws IOException {
        String dashboard = Files.readString(FLEET.resolve("dashboard.json"));
        List<String> queries = new ArrayList<>(JsonPath.<List<String>>read(dashboard, "panels[*].targets[*].expr"));
        for (String variable : JsonPath.<List<String>>read(dashboard, "templating.list[?(@.type == 'query')].query")) {
            queries.add(variable.replaceAll("label_values\\((.*), (\\w+)\\)", "count by ($2) ($1)"));
        }
        Pattern.compile("pool_\\w+\\{[^}]*}")
                .matcher(Files.readString(FLEET.resolve("alerts.yml")))
                .results()
                .forEach(series -> queries.add(series.group()));
        queries.add("ALERTS{alertname=\"PoolLosingTasks\", alertstate=\"firing\", name=\"mail\"}");
        return queries.stream()
                .map(query ->
                        query.replaceAll("\\$(job|instance|pool)", ".+").replaceAll("\\$__(rate_interval|range)", "1m"))
                .toList();
    }
}
