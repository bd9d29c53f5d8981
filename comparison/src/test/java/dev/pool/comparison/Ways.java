package dev.pool.comparison;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Runs a function through each way into an application's executor. */
@RestController
@EnableAsync
class Ways {
    static class Service {
        @Async
        public CompletableFuture<String> stage(Supplier<String> read) {
            return completedFuture(read.get());
        }

        @Async
        public Future<String> future(Supplier<String> read) {
            return completedFuture(read.get());
        }

        @Async
        public void nothing(Runnable work) {
            work.run();
        }
    }

    private volatile Callable<Callable<String>> page;

    static Scenario scenario() {
        return Scenario.of(Ways.class, Service.class)
                .properties("spring.task.execution.pool.core-size=1", "spring.task.execution.pool.max-size=1");
    }

    /** The distinct values that {@code read} gives in a task of each way, all submitted by this thread. */
    static List<String> read(App app, Supplier<String> read) throws Exception {
        Service service = app.bean(Service.class);
        CompletableFuture<String> nothing = new CompletableFuture<>();
        service.nothing(() -> nothing.complete(read.get()));
        List<String> seen = new ArrayList<>(List.of(
                nothing.get(), service.stage(read).get(), service.future(read).get()));
        seen.add(app.executor().submitCompletable(read::get).get());
        CompletableFuture<String> executed = new CompletableFuture<>();
        app.executor().execute(() -> executed.complete(read.get()));
        seen.add(executed.get());
        seen.add(app.executor().submit(read::get).get());
        seen.add(CompletableFuture.supplyAsync(read, app.executor()).get());
        return seen.stream().distinct().toList();
    }

    /** The result of the {@code Callable} that a controller returns. */
    static String throughMvc(App app, Callable<Callable<String>> controller) throws Exception {
        app.bean(Ways.class).page = controller;
        return app.get("/");
    }

    @GetMapping("/")
    Callable<String> page() throws Exception {
        return page.call();
    }
}
