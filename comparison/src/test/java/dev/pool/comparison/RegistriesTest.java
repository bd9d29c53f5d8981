package dev.pool.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.statsd.StatsdMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import net.minidev.json.parser.JSONParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** The real registries of Datadog and StatsD, each sending to a mock on loopback. */
@Timeout(60)
class RegistriesTest {
    private static final int CALLS = 100_000;

    @EnableAsync
    static class Mail {
        @Async
        public void send(CountDownLatch sent) {
            sent.countDown();
        }
    }

    static class SecondRegistry {
        @Bean
        SimpleMeterRegistry second() {
            return new SimpleMeterRegistry();
        }
    }

    @Test
    void everyPayloadForDatadogIsValidJsonWhileThePoolsAreIdle() throws Exception {
        List<String> payloads = new CopyOnWriteArrayList<>();
        HttpServer datadog = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        datadog.createContext("/", exchange -> {
            payloads.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(202, -1);
            exchange.close();
        });
        datadog.start();
        try {
            Scenario.of()
                    .datadogAt(datadog.getAddress().getPort())
                    .properties("pool.executors.mail.histograms=true")
                    .bothGive(true, app -> {
                        payloads.clear();
                        app.context().close(); // Which publishes.
                        for (String payload : payloads) {
                            new JSONParser(JSONParser.MODE_RFC4627).parse(payload);
                        }
                        return payloads.toString().contains(app.hasStarter() ? "pool.task.run.recent" : "executor.");
                    });
        } finally {
            datadog.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Mail.class, SecondRegistry.class})
    void theLinesForStatsdDoNotGrowWithTheTasks(Class<?> other) throws Exception {
        List<String> stock = statsdLines(other, false, CALLS);
        List<String> few = statsdLines(other, true, 10);
        List<String> many = statsdLines(other, true, CALLS);
        System.out.printf("StatsD lines: %d on stock Boot, %d with the starter%n", stock.size(), many.size());

        assertThat(stock).hasSizeLessThan(300);
        assertThat(ofPools(many)).hasSameSizeAs(ofPools(few)).hasSizeLessThan(100);
        assertThat(many)
                .anyMatch(line -> line.startsWith("pool.task.run.count:" + CALLS + "|c"))
                .anyMatch(line -> line.startsWith("pool.task.wait.by.name.sum:") && line.contains("task:Mail.send"));
    }

    private static List<String> ofPools(List<String> lines) {
        return lines.stream().filter(line -> line.startsWith("pool.")).toList();
    }

    /** All that one poll sends after the calls. Over TCP, since UDP would drop part of a flood. */
    private static List<String> statsdLines(Class<?> other, boolean starter, int calls) throws Exception {
        try (ServerSocket statsd = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Queue<String> lines = new ConcurrentLinkedQueue<>();
            CompletableFuture<Void> closed =
                    CompletableFuture.runAsync(() -> read(statsd, lines), work -> new Thread(work).start());
            Scenario scenario = Scenario.of(Mail.class, other)
                    .statsdAt(statsd.getLocalPort())
                    .properties(
                            "management.statsd.metrics.export.protocol=tcp",
                            "management.statsd.metrics.export.max-packet-length=200",
                            "management.statsd.metrics.export.polling-frequency=1h");
            Scenario.Probe<Void> probe = app -> {
                StatsdMeterRegistry registry = app.bean(StatsdMeterRegistry.class);
                awaitArrival("connected", registry, lines);
                CountDownLatch sent = new CountDownLatch(calls);
                Mail mail = app.bean(Mail.class);
                for (int call = 0; call < calls; call++) {
                    mail.send(sent);
                }
                sent.await();
                app.context().stop(); // Waits for the last tasks to return.
                if (starter && other == SecondRegistry.class) {
                    assertThat(app.bean(MeterRegistry.class)
                                    .get("pool.task.run")
                                    .functionTimer()
                                    .count())
                            .isEqualTo(calls);
                }
                Method poll = StatsdMeterRegistry.class.getDeclaredMethod("poll");
                poll.setAccessible(true);
                poll.invoke(registry);
                awaitArrival("last", registry, lines);
                registry.stop();
                return null;
            };
            Void unused = starter ? scenario.withStarter(probe) : scenario.onStock(probe);
            closed.get();
            return lines.stream()
                    .takeWhile(line -> !line.startsWith("last"))
                    .filter(line -> !line.startsWith("connected"))
                    .toList();
        }
    }

    /** Counts again and again, since the registry sends only full packets. */
    private static void awaitArrival(String counter, MeterRegistry registry, Queue<String> lines) {
        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            registry.counter(counter).increment();
            return lines.stream().anyMatch(line -> line.startsWith(counter));
        });
    }

    private static void read(ServerSocket server, Queue<String> lines) {
        try (Socket client = server.accept()) {
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .forEach(lines::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
