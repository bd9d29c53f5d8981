package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.stats.Outcome;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tasks that bring no options are named for where they come from. */
@Timeout(60)
class TaskNamesTest {
    @RestController
    static class Pages {
        @GetMapping("/good")
        Callable<String> good() {
            return () -> "good";
        }

        @GetMapping("/bad")
        Callable<String> bad() {
            return () -> {
                throw new IllegalStateException("no stock");
            };
        }
    }

    @Test
    void aControllersCallableHasItsMethodsNameAndItsTrueOutcome() throws Exception {
        Scenario.of(Pages.class).with(Library.MVC).bothGive(List.of(200, 500), app -> {
            List<Integer> statuses = List.of(
                    app.send(app.request("/good")).statusCode(),
                    app.send(app.request("/bad")).statusCode());
            if (app.hasStarter()) {
                assertThat(Counts.of(app, Outcome.SUCCEEDED)).isEqualTo(Map.of("Pages.good", 1L));
                assertThat(Counts.of(app, Outcome.FAILED)).isEqualTo(Map.of("Pages.bad", 1L));
            }
            return statuses;
        });
    }

    record Cleanup() implements Runnable {
        @Override
        public void run() {}
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void otherTasksHaveTheirClasssNameWithOrWithoutAContext(boolean logged) throws Exception {
        Map<String, Long> names = Scenario.of().withStarter(app -> {
            try (MDC.MDCCloseable request = logged ? MDC.putCloseable("request", "42") : null) {
                app.executor().execute(new Cleanup());
                app.executor().submit(new Cleanup());
                app.executor().execute(() -> {});
                app.executor().submit(() -> 1);
                app.executor().submitCompletable(() -> 1);
                CompletableFuture.supplyAsync(() -> 1, app.executor());
                CompletableFuture.runAsync(() -> {}, app.executor());
                completedFuture(1).thenApplyAsync(one -> one, app.executor());
                app.executor().execute(new FutureTask<>(() -> 1));
            }
            return Counts.of(app, Outcome.SUCCEEDED);
        });
        assertThat(names)
                .isEqualTo(Map.of(
                        "Cleanup", 2L,
                        "TaskNamesTest", 3L,
                        "CompletableFuture.supplyAsync", 1L,
                        "CompletableFuture.runAsync", 1L,
                        "CompletableFuture", 1L,
                        "unnamed", 1L));
    }
}
