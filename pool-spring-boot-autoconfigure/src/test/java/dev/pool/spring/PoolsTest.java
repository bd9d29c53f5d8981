package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

class PoolsTest {
    @Test
    void listsTheDefaultPoolFirstAndRunsTasksOnEach() {
        Apps.STARTER
                .withPropertyValues("pool.executors.mail.core-size=2", "pool.executors.alerts.max-size=1")
                .run(context -> {
                    Pools pools = context.getBean(Pools.class);
                    assertThat(pools.all())
                            .extracting(pool -> pool.submit(
                                            () -> Thread.currentThread().getName())
                                    .get())
                            .containsExactly("task-1", "alerts-1", "mail-1");
                    assertThat(pools.find("mail")).containsSame(Apps.pool(context, "mail"));
                    assertThat(pools.find("post")).isEmpty();
                    assertThat(context.getBean(Executor.class)).isSameAs(Apps.defaultPool(context));
                });
    }
}
