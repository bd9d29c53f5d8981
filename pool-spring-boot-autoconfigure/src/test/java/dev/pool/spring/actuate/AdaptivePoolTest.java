package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.actuate.WebApp.Answer;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** {@code growth: adaptive} as an app and its operator meet it. */
class AdaptivePoolTest {
    private static WebApp app;

    @EnableAsync
    @Import({MvcEndpointTest.Security.class, Chain.class})
    static class Config {}

    static class Chain {
        private final ObjectProvider<Chain> self;

        Chain(ObjectProvider<Chain> self) {
            this.self = self;
        }

        @Async
        public CompletableFuture<Integer> depth(int left) {
            return CompletableFuture.completedFuture(
                    left == 0 ? 0 : 1 + self.getObject().depth(left - 1).join());
        }
    }

    @BeforeAll
    static void start() {
        app = new WebApp(
                WebApplicationType.SERVLET,
                Config.class,
                "management.endpoint.pools.access=unrestricted",
                "pool.growth=adaptive",
                "pool.executors.calls.growth=adaptive",
                "pool.executors.calls.max-size=12",
                "pool.executors.fixed.queue-capacity=100");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    private static double gauge(String name, String pool) {
        return app.context
                .getBean(MeterRegistry.class)
                .get(name)
                .tag("name", pool)
                .gauge()
                .value();
    }

    @Test
    void oneKeyIsEnoughAndNestedAsyncCallsFinish() throws Exception {
        assertThat(app.get("/applicationTaskExecutor").<Map<String, Object>>at("settings"))
                .containsEntry("coreSize", 1)
                .containsEntry("maxSize", 256);
        assertThat(app.context.getBean(Chain.class).depth(100).get(20, TimeUnit.SECONDS))
                .isEqualTo(100);
    }

    @Test
    void theEndpointAndTheGaugesShowTheTargetAndWhy() {
        PoolExecutor pool = app.pool("calls");
        for (int i = 0; i < 20_000; i++) {
            pool.execute(() -> LockSupport.parkNanos(10_000_000));
        }
        try {
            await().untilAsserted(() -> {
                Answer shown = app.get("/calls");
                assertThat(shown.number("threads.target")).isEqualTo(12);
                assertThat(shown.text("sizing.reason")).isEqualTo("Holding at 12: max-size allows no more.");
                assertThat(shown.text("sizing.limit")).isEqualTo("MAX_SIZE");
                assertThat(shown.<Map<String, Object>>at("overridden")).isEmpty();
                assertThat(gauge("pool.threads.target", "calls")).isEqualTo(12);
                assertThat(gauge("pool.threads.limit", "calls")).isEqualTo(1);
            });
        } finally {
            pool.getQueue().clear();
        }
    }

    @Test
    void anOperatorSwitchesItOnAndADeleteUndoesThat() {
        Answer before = app.get("/fixed");
        assertThat(before.body()).doesNotContain("\"sizing\"", "\"target\"");
        assertThat(gauge("pool.threads.target", "fixed")).isZero();

        for (int round = 0; round < 2; round++) {
            Answer adaptive = app.post("/fixed", "{'growth': 'adaptive'}");
            assertThat(adaptive.number("settings.maxSize")).isEqualTo(256);
            assertThat(adaptive.number("threads.target")).isEqualTo(2);
            assertThat(adaptive.<Map<String, Object>>at("overridden"))
                    .containsOnlyKeys("growth", "coreSize", "maxSize");

            assertThat(app.delete("/fixed").<Map<String, Object>>at("settings")).isEqualTo(before.at("settings"));
        }
    }
}
