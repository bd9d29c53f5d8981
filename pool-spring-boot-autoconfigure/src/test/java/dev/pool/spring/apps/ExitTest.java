package dev.pool.spring.apps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.autoconfigure.PoolAutoConfiguration;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.task.AsyncTaskExecutor;

/** A task in {@code System.exit} waits for the shutdown hook, which must not wait for it in turn. */
@Timeout(60)
class ExitTest {
    static class App {
        public static void main(String[] arguments) {
            CountDownLatch closing = new CountDownLatch(1);
            ApplicationListener<ContextClosedEvent> release = event -> closing.countDown();
            ApplicationContext context = new SpringApplicationBuilder(PoolAutoConfiguration.class)
                    .web(WebApplicationType.NONE)
                    .listeners(release)
                    .properties("pool.executors.jobs.core-size=2", "pool.executors.jobs.shutdown-timeout=10m")
                    .run();
            AsyncTaskExecutor jobs = context.getBean("jobs", AsyncTaskExecutor.class);
            jobs.submit(() -> {
                closing.await();
                while (Logger.getLogger("").getHandlers().length > 0) {
                    Thread.onSpinWait(); // Until the JDK's own shutdown hook has taken its logging down.
                }
                jobs.execute(() -> {
                    throw new IllegalStateException("the follow-up failed");
                });
                return null;
            });
            jobs.execute(() -> System.exit(7));
        }
    }

    @Test
    void theOtherTasksRunAndTheirFailuresAreStillLogged(@TempDir Path folder) throws Exception {
        try (ChildJvm app = new ChildJvm(folder, ChildJvm.CLASSPATH, App.class.getName())) {
            assertThat(app.awaitExit()).isEqualTo(7);
            assertThat(app.output()).contains("WARN", "the follow-up failed").doesNotContain("unfinished");
        }
    }
}
