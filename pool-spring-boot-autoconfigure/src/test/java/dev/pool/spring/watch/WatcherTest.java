package dev.pool.spring.watch;

import static dev.pool.core.TaskOptions.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.core.PoolExecutor;
import dev.pool.spring.Apps;
import dev.pool.spring.autoconfigure.PoolWatcherAutoConfiguration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class WatcherTest {
    private static final ApplicationContextRunner APP = Apps.STARTER
            .withConfiguration(AutoConfigurations.of(PoolWatcherAutoConfiguration.class))
            .withPropertyValues("pool.executors.mail.core-size=1", "pool.executors.reports.core-size=1");

    @Test
    void aDeadlockIsLoggedOnceGaugedAndRemembered(CapturedOutput log) {
        APP.run(context -> {
            PoolWatcher watcher = context.getBean(PoolWatcher.class);
            SimpleMeterRegistry registry = new SimpleMeterRegistry();
            context.getBean(FindingMeters.class).bindTo(registry);
            Gauge gauge = registry.get("pool.findings")
                    .tags("name", "mail", "kind", "SELF_DEADLOCK")
                    .gauge();
            PoolExecutor mail = Apps.pool(context, "mail").getThreadPoolExecutor();

            Future<?> parent = mail.submit(
                    named("send\nERROR forged"),
                    () -> mail.submit(named("render"), () -> 1).get());
            await().atMost(Duration.ofSeconds(30)).until(() -> gauge.value() == 1);
            assertThat(watcher.findings("reports")).isEmpty();
            assertThat(watcher.history("mail")).singleElement().returns(null, Incident::cleared);

            parent.cancel(true);
            await().until(() -> gauge.value() == 0);
            assertThat(watcher.history("mail")).singleElement().satisfies(incident -> {
                assertThat(incident.finding().message()).contains("'render'", "WatcherTest.java:");
                assertThat(incident.finding().fix()).contains("raise pool.executors.mail.core-size and max-size");
                assertThat(incident.cleared()).isAfter(incident.started());
            });
            assertThat(log.getAll())
                    .containsOnlyOnce("Pool 'mail' has SELF_DEADLOCK. The only thread waits")
                    .containsOnlyOnce("Pool 'mail' is clear of SELF_DEADLOCK")
                    .doesNotContain("\nERROR forged");
        });
    }

    @Test
    void oneDaemonThreadWatchesWhileTheContextRuns() {
        List<Thread> others = watchers(List.of());
        APP.run(context -> {
            assertThat(watchers(others)).singleElement().matches(Thread::isDaemon);
            context.stop();
            await().until(() -> watchers(others).isEmpty());
            context.start();
            assertThat(watchers(others)).hasSize(1);
        });
        await().until(() -> watchers(others).isEmpty());
    }

    @Test
    void healthAndTheGaugeAreOptional() {
        APP.run(context -> assertThat(context).hasBean("poolsHealthIndicator"));
        APP.withPropertyValues("management.health.pools.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean("poolsHealthIndicator"));
        APP.withClassLoader(new FilteredClassLoader(
                        "io.micrometer", "org.springframework.boot.actuate", "org.springframework.boot.health"))
                .run(context -> assertThat(context)
                        .hasSingleBean(PoolWatcher.class)
                        .doesNotHaveBean("poolsHealthIndicator")
                        .doesNotHaveBean("poolFindingMeters"));
        APP.withPropertyValues("pool.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(PoolWatcher.class));
    }

    private static List<Thread> watchers(List<Thread> except) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("pool-watcher") && !except.contains(thread))
                .toList();
    }
}
