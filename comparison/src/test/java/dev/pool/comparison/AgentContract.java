package dev.pool.comparison;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.TaskQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent that carries a context into the tasks of the JDK's pool carries it into ours, with no setting. */
@Timeout(120)
abstract class AgentContract {
    static final String NONE = "none";

    /** Gives this thread a new context, until the result is closed. */
    abstract AutoCloseable enter();

    /** Tells one context from another, or is {@link #NONE}. */
    abstract String current();

    /** Reads the context in tasks that are submitted in one context, in another, and in none. */
    private void assertCarriedBy(Callable<List<String>> tasks) throws Exception {
        for (int i = 0; i < 2; i++) {
            try (AutoCloseable context = enter()) {
                assertThat(tasks.call()).containsOnly(current()).doesNotContain(NONE);
            }
        }
        assertThat(tasks.call()).containsOnly(NONE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=b", "pool.context=none", "pool.queue-type=priority", "pool.run-timeout=1m"})
    void throughAsyncExecuteSubmitAndSupplyAsync(String property) throws Exception {
        Ways.scenario().properties(property).bothGive(true, app -> {
            assertCarriedBy(() -> Ways.read(app, this::current));
            return true;
        });
    }

    @Test
    void throughSpringMvc() throws Exception {
        Ways.scenario().with(Library.MVC).bothGive(List.of("same", "same"), app -> {
            Callable<Callable<String>> controller = () -> {
                String requests = contextOfRequest();
                return () -> !requests.equals(NONE) && requests.equals(current()) ? "same" : requests + " " + current();
            };
            return List.of(Ways.throughMvc(app, controller), Ways.throughMvc(app, controller));
        });
    }

    /** Called by a controller. The context must outlast the call, since the task is submitted after it. */
    abstract String contextOfRequest();

    static Stream<Named<Supplier<ThreadPoolExecutor>>> pools() {
        return Stream.of(
                Named.of("the JDK's", () -> new ThreadPoolExecutor(1, 1, 1, SECONDS, new LinkedBlockingQueue<>())),
                Named.of("constructed", () -> new PoolExecutor(1, 1, 1, SECONDS, new LinkedBlockingQueue<>())),
                Named.of("constructed on a TaskQueue", () -> new PoolExecutor(1, 1, 1, SECONDS, new TaskQueue(100))),
                Named.of("built", () -> PoolExecutor.builder("built").maxSize(1).build()),
                Named.of(
                        "built with a decorator",
                        () -> PoolExecutor.builder("decorated")
                                .maxSize(1)
                                .taskDecorator(task -> new FutureTask<>(task, null))
                                .build()));
    }

    @ParameterizedTest
    @MethodSource("pools")
    void onTheCoreAlone(Supplier<ThreadPoolExecutor> factory) throws Exception {
        ExecutorService pool = factory.get();
        Callable<String> read = this::current;
        BlockingQueue<String> executed = new LinkedBlockingQueue<>();
        Runnable reused = () -> executed.add(current());
        try {
            assertCarriedBy(() -> {
                pool.execute(reused);
                pool.submit(reused);
                return List.of(
                        executed.take(),
                        executed.take(),
                        pool.submit(read).get(),
                        pool.invokeAll(List.of(read)).get(0).get(),
                        pool.invokeAny(List.of(read)),
                        CompletableFuture.supplyAsync(this::current, pool).get());
            });
        } finally {
            pool.shutdownNow();
        }
    }

    @ParameterizedTest
    @MethodSource("pools")
    void tasksThatWaitTogetherKeepTheirOwn(Supplier<ThreadPoolExecutor> factory) throws Exception {
        ExecutorService pool = factory.get();
        List<String> expected = new ArrayList<>();
        List<String> seen = new CopyOnWriteArrayList<>();
        try (Hold busy = Hold.on(pool)) {
            for (int i = 0; i < 3; i++) {
                try (AutoCloseable context = enter()) {
                    expected.add(current());
                    pool.execute(() -> seen.add(current()));
                }
            }
        }
        pool.shutdown();
        assertThat(pool.awaitTermination(20, SECONDS)).isTrue();
        assertThat(seen).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("pools")
    void aWaitingTaskCanStillBeRemoved(Supplier<ThreadPoolExecutor> factory) throws Exception {
        ThreadPoolExecutor pool = factory.get();
        try (Hold busy = Hold.on(pool);
                AutoCloseable context = enter()) {
            Runnable task = new Hold();
            pool.execute(task);
            assertThat(pool.remove(task)).isTrue();
            assertThat(pool.getQueue()).isEmpty();
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void withOptions() throws Exception {
        PoolExecutor pool = PoolExecutor.builder("keyed").maxSize(1).build();
        TaskOptions options = TaskOptions.named("read").withKey("a").withRunTimeout(Duration.ofMinutes(1));
        try {
            assertCarriedBy(
                    () -> List.of(pool.submitCompletable(options, this::current).get()));
        } finally {
            pool.shutdownNow();
        }
    }
}
