package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Apps;
import dev.pool.spring.PoolCustomizer;
import dev.pool.spring.PoolTaskExecutor;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** One application with Boot's own metrics, and a pool for each test. */
class MetersTest {
    private static ConfigurableApplicationContext context;
    private static PrometheusMeterRegistry registry;

    @EnableAutoConfiguration
    @EnableScheduling
    static class App {
        @Scheduled(initialDelay = 1, fixedRate = 1, timeUnit = TimeUnit.DAYS)
        void job() {}

        @Bean
        PoolCustomizer histogramsInCode() {
            return builder -> {
                if (builder.name().equals("coded")) {
                    builder.histograms(true);
                }
            };
        }
    }

    @BeforeAll
    static void start() {
        context = new SpringApplicationBuilder(App.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "management.metrics.tags.region=north",
                        "pool.executors.stalled.core-size=1",
                        "pool.executors.stalled.max-size=2",
                        "pool.executors.stalled.queue-capacity=1",
                        "pool.scheduler.core-size=1",
                        "pool.executors.timed.core-size=1",
                        "pool.executors.fresh.core-size=1",
                        "pool.executors.names.core-size=1",
                        "pool.executors.rebuilt.core-size=1",
                        "pool.executors.coded.core-size=1",
                        "pool.executors.buckets.histograms=true")
                .run();
        registry = context.getBean(PrometheusMeterRegistry.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    private static PoolExecutor pool(String name) {
        return Apps.pool(context, name).getThreadPoolExecutor();
    }

    private static RequiredSearch meter(String name, String pool, String... tags) {
        return registry.get(name).tag("name", pool).tags(tags);
    }

    private static double count(String pool, String outcome) {
        return meter("pool.tasks", pool, "outcome", outcome).functionCounter().count();
    }

    @Test
    void gaugesStayTrueWhileThePoolIsStalled() {
        PoolExecutor pool = pool("stalled");
        Semaphore gate = new Semaphore(0);
        try {
            pool.execute(gate::acquireUninterruptibly);
            pool.execute(gate::acquireUninterruptibly);
            await().untilAsserted(() -> assertThat(
                            meter("pool.utilization", "stalled").gauge().value())
                    .isEqualTo(0.5));
            pool.execute(gate::acquireUninterruptibly);
            assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);

            assertThat(count("stalled", "rejected")).isEqualTo(1);
            await().untilAsserted(() -> {
                assertThat(meter("pool.tasks.running", "stalled").gauge().value())
                        .isEqualTo(2);
                assertThat(meter("pool.utilization", "stalled").gauge().value()).isEqualTo(1);
                assertThat(meter("pool.queue.oldest.wait", "stalled").gauge().value())
                        .isBetween(0.2, 60.0);
                assertThat(meter("pool.task.longest.run", "stalled").gauge().value())
                        .isBetween(0.2, 60.0);
            });
            assertThat(meter("pool.task.run.recent", "stalled", "phi", "0.99")
                            .gauge()
                            .value())
                    .isZero();
            assertThat(meter("executor.queued", "stalled").gauges())
                    .singleElement()
                    .satisfies(queued -> assertThat(queued.value()).isEqualTo(1));
        } finally {
            gate.release(3);
        }
    }

    @Test
    void timersAndPercentilesAgreeWithThePool() {
        PoolExecutor pool = pool("timed");
        for (int task = 0; task < 20; task++) {
            pool.execute(() -> {});
        }
        await().until(Internals.of(pool)::isIdle);
        PoolSnapshot snapshot = pool.snapshot();

        assertThat(meter("pool.task.wait", "timed").functionTimer().count()).isEqualTo(20);
        assertThat(meter("pool.task.run.by.name", "timed", "task", "MetersTest")
                        .functionTimer()
                        .count())
                .isEqualTo(20);
        assertThat(meter("pool.task.wait", "timed").functionTimer().totalTime(NANOSECONDS))
                .isCloseTo(snapshot.waitTime().totalNanos(), withinPercentage(0.1));
        assertThat(meter("pool.task.run", "timed").functionTimer().totalTime(NANOSECONDS))
                .isCloseTo(snapshot.runTime().totalNanos(), withinPercentage(0.1));
        assertThat(meter("pool.task.wait.recent", "timed", "phi", "0.5")
                        .timeGauge()
                        .value(NANOSECONDS))
                .isCloseTo((double) snapshot.waitTime().recent().p50(), withinPercentage(0.1));
        assertThat(meter("pool.task.run.recent", "timed", "phi", "1")
                        .timeGauge()
                        .value(NANOSECONDS))
                .isCloseTo((double) snapshot.runTime().recent().max(), withinPercentage(0.1));
    }

    @Test
    void aScrapeOrASingleReadJustAfterATaskShowsIt() throws Exception {
        for (int done = 1; done <= 30; done++) {
            String name = "step" + done;
            count("fresh", "failed");
            pool("fresh").submit(TaskOptions.named(name), () -> 1).get();
            if (done % 2 == 0) {
                assertThat(count("fresh", "succeeded")).isEqualTo(done);
            }

            assertThat(registry.scrape())
                    .contains("pool_tasks_total{name=\"fresh\",outcome=\"succeeded\",region=\"north\"} " + done + ".0")
                    .contains("pool_tasks_by_name_total{name=\"fresh\",outcome=\"succeeded\",region=\"north\",task=\""
                            + name + "\"} 1.0");
        }
    }

    @Test
    void namesPastTheLimitAreCountedAsOtherAndStayText() throws Exception {
        for (int name = 0; name < TaskStats.MOST_NAMES + 5; name++) {
            pool("names")
                    .submit(TaskOptions.named("say \"" + name + "\"\n"), () -> 1)
                    .get();
        }

        assertThat(meter("pool.task.run.by.name", "names").meters()).hasSize(TaskStats.MOST_NAMES + 2);
        assertThat(meter("pool.tasks.by.name", "names", "task", "other", "outcome", "succeeded")
                        .functionCounter()
                        .count())
                .isEqualTo(5);
        assertThat(registry.scrape()).contains("task=\"say \\\"7\\\"\\n\"");
    }

    @Test
    void namesOldAndNewHaveMetersAfterASecondInitialize() throws Exception {
        PoolTaskExecutor bean = Apps.pool(context, "rebuilt");
        PoolExecutor first = bean.getThreadPoolExecutor();
        bean.submit(TaskOptions.named("old"), () -> 1).get();
        bean.setThreadNamePrefix("again-");
        bean.initialize();
        assertThat(bean.getThreadPoolExecutor()).isNotSameAs(first);

        for (String task : List.of("old", "new")) {
            bean.submit(TaskOptions.named(task), () -> 1).get();
            assertThat(meter("pool.tasks.by.name", "rebuilt", "task", task, "outcome", "succeeded")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
        }
        bean.setCorePoolSize(3);
        assertThat(meter("executor.pool.core", "rebuilt").gauges())
                .singleElement()
                .satisfies(core -> assertThat(core.value()).isEqualTo(3));
    }

    @Test
    void onlyPoolsWithHistogramsHaveBuckets() throws Exception {
        pool("buckets").submit(() -> 1).get();

        await().untilAsserted(() -> assertThat(registry.scrape())
                .contains("pool_task_run_histogram_seconds_bucket{name=\"buckets\",region=\"north\",le=\"+Inf\"} 1")
                .contains("pool_task_wait_histogram_seconds_bucket{name=\"buckets\",region=\"north\",le=\"+Inf\"} 1")
                .contains("pool_task_run_seconds_count{name=\"buckets\",region=\"north\"} 1"));
        assertThat(registry.get("pool.task.run.histogram").timers())
                .extracting(timer -> timer.getId().getTag("name"))
                .containsExactlyInAnyOrder("buckets", "coded");
    }

    @Test
    void theManualListsExactlyTheMetersThatThereAre() throws IOException {
        Set<String> documented = Pattern.compile("(?m)^\\| `(pool\\.[a-z.]+)` \\|")
                .matcher(Files.readString(Path.of("../docs/monitoring.md")))
                .results()
                .map(row -> row.group(1))
                .collect(Collectors.toSet());

        assertThat(registry.getMeters().stream()
                        .map(Meter::getId)
                        .map(Meter.Id::getName)
                        .distinct())
                .filteredOn(name -> name.startsWith("pool."))
                .containsExactlyInAnyOrderElementsOf(documented);
    }
}
