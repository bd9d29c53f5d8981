package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.sample.Http.Answer;
import dev.pool.spring.PoolTaskExecutor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.context.ConfigurableApplicationContext;

/** The sample as a newcomer meets it, over HTTP. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShopTest {
    private static ConfigurableApplicationContext context;
    private static Http shop;

    @BeforeAll
    static void start() {
        context = SampleApplication.shop().run("--server.port=0");
        shop = Http.of(context);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @Test
    @org.junit.jupiter.api.Order(1)
    void theResultsOfABurstTheEndpointAndTheScrapeAgree() {
        Answer burst = shop.post("/burst?orders=120");

        Map<String, Integer> allDone = Map.of("done", 120);
        assertThat(burst.<Map<String, Object>>at("steps"))
                .isEqualTo(Map.of("invoice", allDone, "ledger", allDone, "mail", allDone, "shipping", allDone));
        assertThat(shop.get("/balances").number("$.sum($.*)"))
                .as("bookings that overlapped would have lost money")
                .isEqualTo(burst.number("cents"));

        Answer pools = shop.get("/actuator/pools");
        String scrape = shop.get("/actuator/prometheus").body();
        Map.of(
                        "applicationTaskExecutor", "InvoiceService.seal",
                        "ledger", "LedgerService.book",
                        "mail", "MailService.sendReceipt",
                        "shipping", "ShippingService.quote")
                .forEach((pool, task) -> {
                    assertThat(pools.number("pools." + pool + ".outcomes.succeeded"))
                            .isEqualTo(120);
                    assertThat(pools.<Map<String, Object>>at("pools." + pool + ".tasks[0]"))
                            .containsEntry("name", task)
                            .containsEntry("succeeded", 120);
                    String labels = "name=\"" + pool + "\",outcome=\"succeeded\"";
                    assertThat(scrape)
                            .contains("pool_tasks_total{" + labels + "} 120.0")
                            .contains("pool_tasks_by_name_total{" + labels + ",task=\"" + task + "\"} 120.0")
                            .containsOnlyOnce("executor_completed_tasks_total{name=\"" + pool + "\"}");
                });
        assertThat(pools.<Double>at("pools.shipping.runMillis.p50")).isGreaterThan(90);
        assertThat(pools.<Boolean>at("pools.shipping.settings.virtualThreads"))
                .isEqualTo(Runtime.version().feature() >= 21);
        assertThat(shop.get("/actuator/metrics/pool.tasks?tag=name:mail").number("measurements[0].value"))
                .isEqualTo(120);
        assertThat(shop.get("/actuator/health").<String>at("status")).isEqualTo("UP");
    }

    @Test
    void theStockPoolFindsTheWarehousesConnections() {
        shop.post("/stocktake");
        try {
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                Answer stock = shop.get("/actuator/pools/stock");
                assertThat(stock.<String>at("sizing.limit")).isEqualTo("DEPENDENCY");
                assertThat(stock.<Integer>at("threads.target")).isBetween(20, 31);
            });
        } finally {
            context.getBean("stock", PoolTaskExecutor.class)
                    .getThreadPoolExecutor()
                    .getQueue()
                    .clear();
        }
    }

    @Test
    void theJobsHaveRowsAndMeters() {
        await().until(() -> shop.get("/actuator/pools/taskScheduler").number("outcomes.succeeded") > 0);

        assertThat(shop.get("/actuator/pools/taskScheduler").<List<String>>at("jobs[*].name"))
                .containsExactly("Housekeeping.logTakings", "carrier-rates");
        assertThat(shop.get("/actuator/prometheus").body())
                .contains("pool_job_failures{name=\"taskScheduler\",task=\"carrier-rates\"} 0.0")
                .contains("pool_job_lateness_seconds{", "pool_job_missed_total{");
    }

    @Test
    void aPasswordResetOvertakesTheReceiptsAndMoreThreadsClearThem() {
        shop.post("/actuator/pools/mail", "{\"coreSize\": 1, \"maxSize\": 1}");
        CompletableFuture<Answer> burst = CompletableFuture.supplyAsync(() -> shop.post("/burst?orders=300"));
        await().atMost(Duration.ofSeconds(30))
                .until(() -> shop.get("/actuator/pools/mail").number("queue.size") > 150);

        assertThat(shop.post("/password-reset?customer=ada").<String>at("mail")).contains("to ada");
        assertThat(shop.get("/actuator/pools/mail").number("queue.size")).isPositive();

        shop.post("/actuator/pools/mail", "{\"maxSize\": 100}");
        assertThat(burst.join().number("steps.mail.done")).isEqualTo(300);
        assertThat(shop.delete("/actuator/pools/mail").number("settings.maxSize"))
                .isEqualTo(16);
    }

    @Test
    void aPasswordResetThatFindsTheQueueFullIsAskedToTryAgain() {
        shop.post("/actuator/pools/mail", "{\"coreSize\": 1, \"maxSize\": 1, \"queueCapacity\": 1}");
        PoolTaskExecutor mail = context.getBean("mail", PoolTaskExecutor.class);
        await().until(() -> mail.getPoolSize() <= 1);
        Semaphore gate = new Semaphore(0);
        try {
            mail.execute(gate::acquireUninterruptibly);
            await().until(() -> mail.getActiveCount() == 1 && mail.getQueueSize() == 0);
            mail.execute(gate::acquireUninterruptibly);

            Answer answer = shop.post("/password-reset?customer=ada");
            assertThat(answer.status()).isEqualTo(503);
            assertThat(answer.<String>at("detail")).contains("Try again");
        } finally {
            gate.release(2);
            shop.delete("/actuator/pools/mail");
        }
    }

    @Test
    void refusesABurstOfNoOrdersOrTooMany() {
        for (String orders : List.of("0", "10001", "many")) {
            assertThat(shop.post("/burst?orders=" + orders).status()).isEqualTo(400);
        }
    }
}
