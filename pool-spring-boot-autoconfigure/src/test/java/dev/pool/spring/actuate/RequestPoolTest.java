package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.watch.PoolWatcher;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The server's request pool: Tomcat's, or with {@code -Pjetty} Jetty's. */
class RequestPoolTest {
    private static final boolean TOMCAT = ClassUtils.isPresent("org.apache.catalina.startup.Tomcat", null);
    private static final String SERVER = TOMCAT ? "tomcat" : "jetty";
    private static final int CLIENTS = 24;

    @RestController
    static class Orders {
        private final ApplicationContext context;
        private final Semaphore connections = new Semaphore(1, true);

        Orders(ApplicationContext context) {
            this.context = context;
        }

        @GetMapping("/orders/{executor}")
        String place(@PathVariable String executor) {
            CompletableFuture<String> sent =
                    context.getBean(executor, AsyncTaskExecutor.class).submitCompletable(this::send);
            return sent.join();
        }

        private String send() throws InterruptedException {
            connections.acquire();
            Thread.sleep(50);
            connections.release();
            return "sent";
        }
    }

    static class Shop extends WatchedApp.Open {
        @Bean
        Orders orders(ApplicationContext context) {
            return new Orders(context);
        }

        @Bean
        ThreadPoolTaskExecutor handMade() {
            return WatchedApp.springPool(3, 3, 100);
        }
    }

    private static WatchedApp start() {
        return new WatchedApp(
                Shop.class,
                "server.tomcat.threads.max=12",
                "server.jetty.threads.max=12",
                "server.jetty.threads.acceptors=1",
                "server.jetty.threads.selectors=1",
                "pool.executors.mail.core-size=3",
                "pool.executors.roomy.core-size=20");
    }

    @Test
    void itIsShownAndTunedAndOnlyRequestsMakeItBusy() {
        try (WatchedApp app = start()) {
            String path = "/" + SERVER;
            assertThat(app.web.get(path).number("settings.maxSize")).isEqualTo(12);
            await().alias("only this request is active")
                    .until(() -> app.web.get(path).number("threads.active") == 1);

            WebApp.Answer tuned = app.web.post(path, "{'coreSize': 14, 'maxSize': 30}");
            assertThat(tuned.<Map<String, Object>>at("settings"))
                    .containsEntry("coreSize", 14)
                    .containsEntry("maxSize", 30);
            assertThat(app.web.delete(path).number("settings.maxSize")).isEqualTo(12);

            if (!TOMCAT) {
                Object before = app.web.get(path).at("settings");
                assertThat(app.web.post(path, "{'coreSize': 1, 'maxSize': 1}").text("error"))
                        .contains("Jetty refused");
                assertThat(app.web.get(path).<Object>at("settings")).isEqualTo(before);
            }
        }
    }

    /** Into a pool of ours with a queue, into one without, and into a watched one. */
    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"mail", "roomy", "handMade"})
    void theChainLeadsFromTheRequestsToWhatHoldsThemUp(String executor) {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (WatchedApp app = start()) {
            String port = app.web.context.getEnvironment().getProperty("local.server.port");
            HttpRequest order = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/orders/" + executor))
                    .build();
            HttpClient http =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            for (int i = 0; i < CLIENTS; i++) {
                clients.submit(() -> {
                    for (int sent = 0; sent < 100; sent++) {
                        http.send(order, BodyHandlers.discarding());
                    }
                    return "";
                });
            }
            PoolWatcher watcher = app.web.context.getBean(PoolWatcher.class);
            await().atMost(Duration.ofSeconds(40))
                    .until(() -> !watcher.findings(SERVER).isEmpty());

            assertThat(watcher.findings(SERVER)).singleElement().satisfies(finding -> {
                assertThat(finding.bottleneck())
                        .matches((TOMCAT ? "Tomcat's 12" : "Jetty's \\d+") + " threads wait for pool '" + executor
                                + "' at RequestPoolTest.java:\\d+, whose threads wait for a permit of a semaphore"
                                + " at RequestPoolTest.java:\\d+\\..*");
                assertThat(finding.fix())
                        .startsWith("More threads would not help")
                        .contains("the semaphore's permits");
            });
        } finally {
            clients.shutdownNow();
        }
    }
}
