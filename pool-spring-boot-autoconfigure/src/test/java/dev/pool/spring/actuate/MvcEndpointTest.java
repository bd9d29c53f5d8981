package dev.pool.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.spring.actuate.WebApp.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

class MvcEndpointTest extends EndpointContract {
    private static final List<String> POLICIES = List.of("abort", "caller-runs", "block");
    private static final int TASKS_PER_CHANGE = 100;

    MvcEndpointTest() {
        super(WebApplicationType.SERVLET, Security.class);
    }

    static class Security {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(paths -> paths.requestMatchers(GUARDED)
                            .authenticated()
                            .anyRequest()
                            .permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.disable())
                    .build();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "management.endpoint.pools.enabled=true"})
    void writesAreOffByDefault(String oldKey) {
        try (WebApp plain =
                new WebApp(WebApplicationType.SERVLET, Security.class, "pool.executors.mail.core-size=2", oldKey)) {
            assertThat(plain.get("/mail").<Boolean>at("writable")).isFalse();
            assertThat(plain.post("/mail", "{'coreSize': 1}").status()).isEqualTo(405);
            assertThat(plain.delete("/mail").status()).isEqualTo(405);
            assertThat(plain.pool("mail").getCorePoolSize()).isEqualTo(2);
        }
    }

    @Test
    void aThousandRandomChangesUnderLoadLoseNoTaskAndRunNoneTwice() {
        PoolExecutor pool = app.pool("churn");
        Semaphore allowance = new Semaphore(0);
        AtomicBoolean changing = new AtomicBoolean(true);
        List<CompletableFuture<List<AtomicInteger>>> producers = new ArrayList<>();
        for (int producer = 0; producer < 2; producer++) {
            producers.add(CompletableFuture.supplyAsync(
                    () -> produce(pool, allowance, changing), work -> new Thread(work).start()));
        }

        Random random = new Random(7);
        try {
            for (int change = 0; change < 1000; change++) {
                allowance.release(TASKS_PER_CHANGE);
                Answer answer = change % 50 == 49 ? app.delete("/churn") : app.post("/churn", randomChange(random));
                assertThat(answer.status()).as(answer.body()).isEqualTo(200);
            }
        } finally {
            changing.set(false);
            allowance.release(producers.size());
        }

        List<AtomicInteger> tasks =
                producers.stream().flatMap(producer -> producer.join().stream()).toList();
        await().atMost(Duration.ofSeconds(60)).until(Internals.of(pool)::isIdle);
        PoolSnapshot counts = pool.snapshot();
        assertThat(tasks).hasSizeGreaterThan(1000).allMatch(endings -> endings.get() == 1);
        assertThat(counts.count(Outcome.SUCCEEDED) + counts.count(Outcome.CALLER_RAN) + counts.count(Outcome.REJECTED))
                .isEqualTo(tasks.size());
    }

    /** Returns, for each task, how often it ran or was rejected. */
    private static List<AtomicInteger> produce(PoolExecutor pool, Semaphore allowance, AtomicBoolean changing) {
        List<AtomicInteger> tasks = new ArrayList<>();
        for (allowance.acquireUninterruptibly(); changing.get(); allowance.acquireUninterruptibly()) {
            AtomicInteger endings = new AtomicInteger();
            tasks.add(endings);
            try {
                pool.execute(() -> {
                    LockSupport.parkNanos(20_000);
                    endings.incrementAndGet();
                });
            } catch (RejectedExecutionException full) {
                endings.incrementAndGet();
            }
        }
        return tasks;
    }

    private static String randomChange(Random random) {
        int max = 1 + random.nextInt(12);
        return ("{'coreSize': %d, 'maxSize': %d, 'queueCapacity': %d, 'keepAlive': '%dms', 'growth': '%s',"
                        + " 'rejectionPolicy': '%s', 'allowCoreThreadTimeout': %b}")
                .formatted(
                        random.nextInt(max + 1),
                        max,
                        1 + random.nextInt(200),
                        1 + random.nextInt(20),
                        random.nextBoolean() ? "threads-first" : "queue-first",
                        POLICIES.get(random.nextInt(POLICIES.size())),
                        random.nextBoolean());
    }
}
