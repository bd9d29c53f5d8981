package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolCustomizer;
import dev.pool.spring.PoolTaskExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.config.server.EnableConfigServer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Two instances of an application take their pools from a real Spring Cloud Config server. */
@ExtendWith(OutputCaptureExtension.class)
class FleetRefreshTest {
    private static final String MAIL = "pool.executors.mail.";
    private static final Map<String, String> AT_STARTUP = Map.ofEntries(
            Map.entry("pool.core-size", "3"),
            Map.entry(MAIL + "core-size", "2"),
            Map.entry(MAIL + "max-size", "${mail.threads:8}"),
            Map.entry("pool.executors.coded.core-size", "2"),
            Map.entry("pool.executors.setter.max-size", "8"));

    @TempDir
    static Path repository;

    private static final Deque<ConfigurableApplicationContext> contexts = new ArrayDeque<>();
    private static Http first;
    private static Http second;

    @EnableAutoConfiguration
    @EnableConfigServer
    static class ConfigServer {}

    @EnableAutoConfiguration
    static class Instance {
        @Bean
        PoolCustomizer keepAliveInCode() {
            return builder -> {
                if (builder.name().equals("coded")) {
                    builder.keepAlive(Duration.ofSeconds(7));
                }
            };
        }
    }

    @BeforeAll
    static void start() throws IOException {
        write();
        Http server = start(
                ConfigServer.class,
                "pool.enabled=false",
                "spring.profiles.active=native",
                "spring.cloud.config.server.native.search-locations=" + repository.toUri());
        String[] instance = {
            "spring.application.name=fleet",
            "spring.cloud.config.enabled=true",
            "spring.config.import=configserver:http://127.0.0.1:" + server.port(),
            "management.endpoints.web.exposure.include=pools,refresh",
            "management.endpoint.pools.access=unrestricted"
        };
        first = start(Instance.class, instance);
        second = start(Instance.class, instance);
    }

    private static Http start(Class<?> application, String... properties) {
        contexts.push(new SpringApplicationBuilder(application)
                .properties("spring.config.name=none", "server.address=127.0.0.1", "server.port=0")
                .run(Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new)));
        return Http.of(contexts.element());
    }

    @AfterEach
    void returnToTheStart() throws IOException {
        first.delete("/actuator/pools/mail");
        refresh();
        for (Http instance : List.of(first, second)) {
            assertThat(settings(instance, "mail"))
                    .containsEntry("coreSize", 2)
                    .containsEntry("maxSize", 8)
                    .containsEntry("keepAlive", "60s")
                    .containsEntry("growth", "threads-first");
        }
    }

    @AfterAll
    static void stop() {
        contexts.forEach(ConfigurableApplicationContext::close);
    }

    /** Writes the startup configuration with these {@code key=value} changes. A bare key is removed. */
    private static void write(String... changes) throws IOException {
        Map<String, String> properties = new LinkedHashMap<>(AT_STARTUP);
        for (String change : changes) {
            String[] parts = change.split("=", 2);
            properties.compute(parts[0], (key, old) -> parts.length == 2 ? parts[1] : null);
        }
        Files.write(
                repository.resolve("fleet.properties"),
                properties.entrySet().stream().map(Object::toString).toList());
    }

    private static void refresh(String... changes) throws IOException {
        write(changes);
        assertThat(first.post("/actuator/refresh").status()).isEqualTo(200);
        assertThat(second.post("/actuator/refresh").status()).isEqualTo(200);
    }

    private static Map<String, Object> settings(Http instance, String pool) {
        return instance.get("/actuator/pools/" + pool).at("settings");
    }

    private static PoolTaskExecutor poolOfSecond(String name) {
        return contexts.element().getBean(name, PoolTaskExecutor.class);
    }

    @Test
    void retunesEveryInstanceInPlace(CapturedOutput log) throws IOException {
        ThreadPoolExecutor running = poolOfSecond("mail").getThreadPoolExecutor();

        refresh(MAIL + "core-size=16", "mail.threads=32");

        assertThat(List.of(first, second))
                .allSatisfy(instance -> assertThat(settings(instance, "mail"))
                        .containsEntry("coreSize", 16)
                        .containsEntry("maxSize", 32));
        assertThat(running.getMaximumPoolSize()).isEqualTo(32);
        assertThat(log).contains("Pool 'mail' was retuned by a refresh: core-size 2 -> 16, max-size 8 -> 32");
    }

    @Test
    void maxSizeFollowsCoreSizeAndGrowthStaysAsItWasSettled() throws IOException {
        refresh("pool.core-size=12", MAIL + "queue-capacity=100");

        assertThat(settings(first, "applicationTaskExecutor")).containsEntry("maxSize", 12);
        assertThat(settings(first, "mail"))
                .containsEntry("queueCapacity", 100)
                .containsEntry("growth", "threads-first");

        refresh(MAIL + "queue-capacity=100", MAIL + "growth=queue-first");
        assertThat(settings(first, "mail")).containsEntry("growth", "queue-first");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            core-size=9   | pool.executors.mail.core-size = '9': it is above max-size (8)
            core-size=two | pool.executors.mail.core-size = 'two': it is not a whole number
            core-sise=4   | pool.executors.mail.core-sise
            """)
    void anInvalidRefreshKeepsTheSettingsAndLogsWhy(String mistake, String reason, CapturedOutput log)
            throws IOException {
        Map<String, Object> before = settings(first, "mail");

        refresh(MAIL + "keep-alive=5s", MAIL + mistake);
        assertThat(settings(first, "mail")).isEqualTo(before);
        assertThat(log).contains(reason);

        refresh(MAIL + "keep-alive=5s");
        assertThat(settings(first, "mail")).containsEntry("keepAlive", "5s");
    }

    @Test
    void anUnrelatedRefreshTouchesNothing(CapturedOutput log) throws IOException {
        poolOfSecond("setter").setCorePoolSize(5);
        int logged = log.length();

        refresh("greeting=hello");
        assertThat(log.toString().substring(logged)).doesNotContain("Pool '", "A refresh");

        refresh("pool.executors.setter.keep-alive=5s", "pool.executors.setter.core-size=1");
        assertThat(settings(second, "setter")).containsEntry("coreSize", 5).containsEntry("keepAlive", "5s");
    }

    @Test
    void aCustomizersValueOutranksTheConfigurationAsItDidAtStartup() throws IOException {
        refresh("pool.executors.coded.keep-alive=5s", "pool.executors.coded.core-size=4");

        assertThat(settings(first, "coded")).containsEntry("keepAlive", "7s").containsEntry("coreSize", 4);
    }

    @Test
    void anOverrideHoldsUntilDeleteReturnsToTheRefreshedValue() throws IOException {
        first.post("/actuator/pools/mail", "{\"coreSize\": 6}");

        refresh(MAIL + "core-size=4", MAIL + "keep-alive=5s");

        assertThat(settings(first, "mail")).containsEntry("coreSize", 6).containsEntry("keepAlive", "5s");
        assertThat(settings(second, "mail")).containsEntry("coreSize", 4);
        assertThat(first.delete("/actuator/pools/mail").number("settings.coreSize"))
                .isEqualTo(4);
    }

    @Test
    void aRefreshThatDoesNotFitBesideAnOverrideWaitsForTheDelete(CapturedOutput log) throws IOException {
        first.post("/actuator/pools/mail", "{\"coreSize\": 6}");

        refresh("mail.threads=4");

        assertThat(settings(first, "mail")).containsEntry("coreSize", 6).containsEntry("maxSize", 8);
        assertThat(log).contains("it is above max-size (4)", "A DELETE ends the override of core-size");
        assertThat(first.delete("/actuator/pools/mail").number("settings.maxSize"))
                .isEqualTo(4);
    }

    @Test
    void whatNeedsARestartIsLoggedAndTheRestApplied(CapturedOutput log) throws IOException {
        refresh(
                MAIL + "prestart=true",
                MAIL + "core-size=4",
                "pool.executors.late.core-size=1",
                "pool.executors.coded.core-size");

        assertThat(settings(first, "mail"))
                .containsEntry("coreSize", 4)
                .containsEntry("prestart", false)
                .containsEntry("allowCoreThreadTimeout", true);
        assertThat(settings(first, "coded")).containsEntry("coreSize", 2);
        assertThat(log).contains("changed prestart of pool 'mail'", "added pool 'late'", "removed pool 'coded'");
    }
}
