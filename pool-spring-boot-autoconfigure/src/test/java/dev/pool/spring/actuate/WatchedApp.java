package dev.pool.spring.actuate;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** An application with open writes, a source of steady load, and a way to wait for its findings. */
final class WatchedApp implements AutoCloseable {
    private final ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();

    final WebApp web;

    /** The base of a test's configuration. */
    static class Open {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable()).build();
        }
    }

    WatchedApp(Class<? extends Open> configuration, String... properties) {
        web = new WebApp(
                WebApplicationType.SERVLET,
                configuration,
                Stream.concat(
                                Stream.of(
                                        "management.endpoints.web.exposure.include=pools,health",
                                        "management.endpoint.pools.access=unrestricted",
                                        "spring.lifecycle.timeout-per-shutdown-phase=50ms"),
                                Stream.of(properties))
                        .toArray(String[]::new));
    }

    static ThreadPoolTaskExecutor springPool(int core, int max, int queue) {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(core);
        executor.setMaxPoolSize(max);
        executor.setQueueCapacity(queue);
        return executor;
    }

    Executor executor(String name) {
        return web.context.getBean(name, Executor.class);
    }

    /** A task that ends quietly when it fails, as at the end of a test. */
    static Runnable task(Callable<?> work) {
        return () -> {
            try {
                work.call();
            } catch (Exception ended) {
                Thread.currentThread().interrupt();
            }
        };
    }

    void feed(String executor, int perSecond, Callable<?> work) {
        Executor target = executor(executor);
        load.scheduleAtFixedRate(() -> target.execute(task(work)), 0, 1_000_000 / perSecond, TimeUnit.MICROSECONDS);
    }

    Map<String, Object> finding(String executor, String kind) {
        return finding(executor, kind, Duration.ofSeconds(40));
    }

    Map<String, Object> finding(String executor, String kind, Duration patience) {
        return await().alias(kind + " in " + executor)
                .atMost(patience)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .until(
                        () -> web.get("/" + executor)
                                .<List<Map<String, Object>>>at("findings[?(@.kind == '" + kind + "')]"),
                        found -> !found.isEmpty())
                .get(0);
    }

    String text(String executor, String kind, String field) {
        return String.valueOf(finding(executor, kind).get(field));
    }

    /** The kinds of all findings that an executor has had. */
    List<String> history(String executor) {
        return web.get("/" + executor).at("history[*].finding.kind");
    }

    @Override
    public void close() {
        load.shutdownNow();
        web.close();
    }
}
