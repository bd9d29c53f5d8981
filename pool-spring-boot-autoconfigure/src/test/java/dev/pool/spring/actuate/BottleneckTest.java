package dev.pool.spring.actuate;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import dev.pool.spring.unknown.Gadgets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pools that are saturated for real, each by another cause. Every task holds what it needs for 100 ms. */
@Tag("slow")
class BottleneckTest {
    private static final Map<String, Integer> THREADS = Map.of(
            "hikari",
            19,
            "database",
            2,
            "apache",
            6,
            "http",
            4,
            "semaphore",
            6,
            "monitor",
            4,
            "inTurn",
            6,
            "byTicket",
            6);

    private static final ScheduledExecutorService ANSWERS = Executors.newSingleThreadScheduledExecutor();

    private static WatchedApp app;
    private static HikariDataSource small;
    private static HikariDataSource ample;
    private static HttpServer server;
    private static CloseableHttpClient apache;

    @BeforeAll
    static void provoke() throws Exception {
        app = new WatchedApp(
                WatchedApp.Open.class,
                THREADS.entrySet().stream()
                        .map(pool -> "pool.executors." + pool.getKey() + ".core-size=" + pool.getValue())
                        .toArray(String[]::new));
        small = database("small");
        ample = database("ample");
        app.feed("hikari", 150, () -> query(small));
        app.feed("database", 30, () -> query(ample));

        URI slow = startSlowServer();
        apache = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setMaxConnPerRoute(2)
                        .build())
                .build();
        app.feed("apache", 30, () -> apache.execute(new HttpGet(slow), answer -> answer.getCode()));
        HttpClient jdk =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        app.feed("http", 60, () -> jdk.send(HttpRequest.newBuilder(slow).build(), BodyHandlers.discarding()));

        Semaphore permits = new Semaphore(2, true);
        app.feed("semaphore", 30, () -> {
            permits.acquire();
            return useThen(permits::release);
        });
        Object monitor = new Object();
        app.feed("monitor", 30, () -> {
            synchronized (monitor) {
                return useThen(() -> {});
            }
        });
        Gadgets inTurn = new Gadgets();
        app.feed("inTurn", 30, () -> {
            inTurn.takeInTurn();
            return useThen(inTurn::giveBack);
        });
        Gadgets byTicket = new Gadgets();
        app.feed("byTicket", 30, () -> {
            byTicket.takeByTicket();
            return useThen(byTicket::giveBack);
        });
    }

    private static Object useThen(Runnable release) throws InterruptedException {
        Thread.sleep(100);
        release.run();
        return "";
    }

    private static HikariDataSource database(String name) throws SQLException {
        HikariDataSource source = new HikariDataSource();
        source.setJdbcUrl("jdbc:h2:mem:" + name);
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE ALIAS PAUSE FOR 'java.lang.Thread.sleep(long)'");
        }
        return source;
    }

    private static boolean query(HikariDataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            return statement.execute("CALL PAUSE(100)");
        }
    }

    private static URI startSlowServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Callable<?> answer = () -> {
                exchange.sendResponseHeaders(204, -1);
                exchange.close();
                return "";
            };
            ANSWERS.schedule(answer, 100, MILLISECONDS);
        });
        server.start();
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    @AfterAll
    static void end() throws IOException {
        THREADS.keySet().forEach(pool -> app.web.pool(pool).shutdownNowAndCancel());
        app.close();
        apache.close();
        server.stop(0);
        ANSWERS.shutdownNow();
        small.close();
        ample.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "hikari    | for a connection from HikariCP                        | hikari.maximum-pool-size",
                "apache    | for a connection from Apache HttpClient's pool        | connection manager's limits",
                "semaphore | for a permit of a semaphore                           | the semaphore's permits",
                "monitor   | for a lock                                            | Hold the lock for less time",
                "inTurn    | for something that they share in Gadgets.takeInTurn   | the limit of what they share",
                "byTicket  | for something that they share in Gadgets.takeByTicket | the limit of what they share"
            })
    void threadsThatQueueForSomethingSharedAreNotWorthAdding(String pool, String what, String remedy) {
        Map<String, Object> finding = app.finding(pool, "SATURATED");
        assertThat((String) finding.get("bottleneck")).contains("wait " + what + " at BottleneckTest.java:");
        assertThat((String) finding.get("fix"))
                .startsWith("More threads would not help")
                .contains(remedy)
                .doesNotContain("core-size", "max-size");
    }

    @Test
    void aMonitorsHolderIsNamed() {
        assertThat(app.text("monitor", "SATURATED", "bottleneck")).contains("held by thread 'monitor-");
    }

    @ParameterizedTest
    @CsvSource({"database, a database call", "http, an HTTP call"})
    void threadsThatEachWaitForTheirOwnCallAreWorthAdding(String pool, String what) {
        Map<String, Object> finding = app.finding(pool, "SATURATED");
        assertThat((String) finding.get("bottleneck")).contains("for " + what + " at BottleneckTest.java:");
        assertThat((String) finding.get("fix")).startsWith("Raise pool.executors." + pool + ".core-size");
    }
}
