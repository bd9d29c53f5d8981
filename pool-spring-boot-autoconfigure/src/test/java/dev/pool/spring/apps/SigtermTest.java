package dev.pool.spring.apps;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.starter.Internals;
import dev.pool.spring.Pools;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@DisabledOnOs(OS.WINDOWS)
class SigtermTest {
    private static final CountDownLatch closing = new CountDownLatch(1);

    /** Counts only what is written while it is open. */
    static class Database implements DisposableBean {
        private final Map<String, Integer> rows = new ConcurrentHashMap<>();

        void write(String table) {
            rows.merge(table, 1, Integer::sum);
        }

        @Override
        public void destroy() {
            System.out.println("closed with " + new TreeMap<>(rows));
        }
    }

    static class Receipts {
        private final Database database;

        Receipts(Database database) {
            this.database = database;
        }

        @Async("mail")
        public void send() {
            database.write("receipts");
        }
    }

    static class Orders {
        private final Database database;
        private final Receipts receipts;

        Orders(Database database, Receipts receipts) {
            this.database = database;
            this.receipts = receipts;
        }

        @Async
        public void place(String table) throws InterruptedException {
            closing.await(); // So that all are still queued at the signal, however slow the machine.
            Thread.sleep(50); // The work.
            database.write(table);
            receipts.send();
        }
    }

    @RestController
    static class Shop {
        private final Orders orders;
        private final Pools pools;

        Shop(Orders orders, Pools pools) {
            this.orders = orders;
            this.pools = pools;
        }

        /** Is in flight at the signal, and submits its last task only when the pools have nothing else to do. */
        @GetMapping("/burst")
        String burst() throws InterruptedException {
            for (int i = 0; i < 200; i++) {
                orders.place("orders");
            }
            System.out.println("queued");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> pools.all().stream()
                            .allMatch(pool ->
                                    Internals.of(pool.getThreadPoolExecutor()).isIdle()));
            orders.place("late");
            return "accepted";
        }
    }

    @EnableAutoConfiguration
    @EnableAsync
    @Import({Database.class, Receipts.class, Orders.class, Shop.class})
    static class App {
        public static void main(String[] arguments) {
            Environment environment =
                    SpringApplication.run(App.class, arguments).getEnvironment();
            System.out.println("port " + environment.getProperty("local.server.port"));
        }

        @Bean
        SecurityFilterChain open(HttpSecurity http) throws Exception {
            return http.build();
        }

        @EventListener(ContextClosedEvent.class)
        void release() {
            closing.countDown();
        }
    }

    @Test
    void everyQueuedTaskAndItsFollowUpRunsAfterTheWebServerAndBeforeAnyBeanIsDestroyed(@TempDir Path folder)
            throws Exception {
        try (ChildJvm app = new ChildJvm(
                folder,
                ChildJvm.CLASSPATH,
                App.class.getName(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--pool.max-size=2",
                "--pool.executors.mail.max-size=1")) {
            URI burst = URI.create("http://127.0.0.1:" + app.awaitLine("port ") + "/burst");
            Future<HttpResponse<String>> inFlight = HttpClient.newHttpClient()
                    .sendAsync(HttpRequest.newBuilder(burst).build(), HttpResponse.BodyHandlers.ofString());
            app.awaitLine("queued");

            app.sendSigterm();

            assertThat(app.awaitExit()).isEqualTo(128 + 15);
            assertThat(inFlight.get(20, SECONDS).body()).isEqualTo("accepted");
            assertThat(app.awaitLine("closed with ")).isEqualTo("{late=1, orders=200, receipts=201}");
            assertThat(app.output()).doesNotContain("unfinished", "rejected");
        }
    }
}
