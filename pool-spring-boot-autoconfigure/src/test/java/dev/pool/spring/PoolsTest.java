package dev.pool.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.TaskOptions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

@Timeout(60)
class PoolsTest {
    private final ApplicationContextRunner app =
            Apps.STARTER.withPropertyValues("pool.executors.mail.core-size=2", "pool.executors.alerts.max-size=1");

    @Test
    void listsTheDefaultPoolFirstAndRunsTasksOnEach() {
        app.run(context -> {
            Pools pools = context.getBean(Pools.class);
            assertThat(pools.all())
                    .extracting(pool ->
                            pool.submit(() -> Thread.currentThread().getName()).get())
                    .containsExactly("task-1", "alerts-1", "mail-1");
            assertThat(pools.find("mail")).containsSame(Apps.pool(context, "mail"));
            assertThat(pools.find("post")).isEmpty();
            assertThat(context.getBean(Executor.class)).isSameAs(Apps.defaultPool(context));
        });
    }

    @Test
    void awaitIdleWaitsForTasksThatMoveBetweenPools() {
        app.run(context -> {
            AtomicInteger hops = new AtomicInteger();
            for (int round = 1; round <= 20; round++) {
                relay(Apps.pool(context, "mail"), Apps.pool(context, "alerts"), 500, hops);
                context.getBean(Pools.class).awaitIdle(ChronoUnit.FOREVER.getDuration());
                assertThat(hops).hasValue(round * 500);
            }
        });
    }

    private static void relay(Executor here, Executor there, int left, AtomicInteger hops) {
        here.execute(() -> {
            if (left > 1) {
                relay(there, here, left - 1, hops);
            }
            hops.incrementAndGet();
        });
    }

    @Test
    void awaitIdleNamesWhatIsLeftAndEndsNothing() {
        app.run(context -> {
            Pools pools = context.getBean(Pools.class);
            PoolTaskExecutor alerts = Apps.pool(context, "alerts");
            Gate gate = Gate.on(alerts);
            var queued = alerts.submit(TaskOptions.named("page"), () -> "sent");

            assertThatThrownBy(() -> pools.awaitIdle(Duration.ofMillis(20)))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessage(
                            "The pools were not idle after 20ms. Pool 'alerts' still has 1 of 'Gate', 1 of 'page'.");
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> pools.awaitIdle(Duration.ofHours(1))).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();

            gate.open();
            pools.awaitIdle(Duration.ofSeconds(20));
            assertThat(queued.get(0, SECONDS)).isEqualTo("sent");
            pools.awaitIdle(Duration.ZERO);
        });
    }

    @Test
    void aTaskThatCallsAwaitIdleDoesNotWaitForItself() {
        app.run(context -> assertThat(Apps.pool(context, "mail")
                        .submit(() -> context.getBean(Pools.class).awaitIdle(Duration.ofSeconds(20))))
                .succeedsWithin(30, SECONDS));
    }
}
