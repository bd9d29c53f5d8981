package dev.pool.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A caller that stops waiting must not undo the work. */
@Timeout(60)
class CancellationTest {
    private final Scenario shop = Scenario.of(Orders.class)
            .with(Library.JDBC)
            .properties("spring.task.execution.pool.core-size=1", "spring.task.execution.pool.max-size=1");

    @EnableAsync
    static class Orders {
        private final JdbcTemplate jdbc;

        Orders(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
            jdbc.execute("create table orders (id int)");
        }

        @Async
        @Transactional
        public CompletableFuture<String> save(Runnable work) {
            jdbc.update("insert into orders values (1)");
            work.run();
            return completedFuture("saved");
        }

        @Async
        @Transactional
        public Future<String> savePlain(Runnable work) {
            return save(work);
        }
    }

    /** Counted on the only thread, and so after the call has ended. */
    private static int rows(App app) throws Exception {
        JdbcTemplate jdbc = app.bean(JdbcTemplate.class);
        return app.executor()
                .submit(() -> jdbc.queryForObject("select count(*) from orders", Integer.class))
                .get();
    }

    static Stream<Named<Consumer<CompletableFuture<String>>>> waysToLeave() {
        return Stream.of(
                Named.of(
                        "Reactor's timeout",
                        call -> Mono.fromFuture(call)
                                .timeout(Duration.ofMillis(10))
                                .onErrorComplete()
                                .block()),
                Named.of(
                        "a failed zip",
                        call -> Mono.zip(Mono.fromFuture(call), Mono.error(new IOException()))
                                .onErrorComplete()
                                .block()),
                Named.of("cancel(true)", call -> call.cancel(true)),
                Named.of(
                        "completeOnTimeout",
                        call -> call.completeOnTimeout("late", 0, SECONDS).join()));
    }

    private static int rowsAfter(Consumer<CompletableFuture<String>> leave, App app) throws Exception {
        try (Hold work = new Hold()) {
            CompletableFuture<String> call = app.bean(Orders.class).save(work);
            work.awaitEntered();
            leave.accept(call);
            assertThat(call).isDone();
        }
        return rows(app);
    }

    @ParameterizedTest
    @MethodSource("waysToLeave")
    void aRunningTransactionCommitsThoughItsCallerHasLeft(Consumer<CompletableFuture<String>> leave) throws Exception {
        shop.bothGive(1, app -> rowsAfter(leave, app));
    }

    @Test
    void interruptOnCancelRollsItBack() throws Exception {
        int rows = shop.properties("pool.interrupt-on-cancel=true").withStarter(app -> {
            Hold work = new Hold();
            CompletableFuture<String> call = app.bean(Orders.class).save(work);
            work.awaitEntered();
            call.cancel(true);
            assertThat(work.wasInterrupted()).isTrue();
            return rows(app);
        });
        assertThat(rows).isZero();
    }

    @Test
    void aPlainFutureInterrupts() throws Exception {
        shop.bothGive(List.of(true, 0), app -> {
            Hold work = new Hold();
            Future<String> call = app.bean(Orders.class).savePlain(work);
            work.awaitEntered();
            call.cancel(true);
            return List.of(work.wasInterrupted(), rows(app));
        });
    }

    @Test
    void aCallThatIsCancelledInTheQueueNeverRuns() throws Exception {
        shop.bothGive(0, app -> {
            try (Hold busy = Hold.on(app.executor())) {
                app.bean(Orders.class).save(() -> {}).cancel(true);
            }
            return rows(app);
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aFailureAfterTheCancellationIsLogged(CapturedOutput log) throws Exception {
        shop.withStarter(app -> {
            try (Hold work = new Hold()) {
                CompletableFuture<String> call = app.bean(Orders.class).save(() -> {
                    work.run();
                    throw new IllegalStateException("disk full");
                });
                work.awaitEntered();
                call.cancel(true);
            }
            await().untilAsserted(() -> assertThat(log).contains("Orders.save", "disk full"));
            return null;
        });
    }

    @RestController
    static class Checkout {
        final Hold work = new Hold();
        final CompletableFuture<CompletableFuture<String>> call = new CompletableFuture<>();
        private final Orders orders;

        Checkout(Orders orders) {
            this.orders = orders;
        }

        @GetMapping("/")
        Mono<String> order() {
            call.complete(orders.save(work));
            return Mono.fromFuture(call.join());
        }
    }

    @Test
    void aWebFluxClientThatHangsUpLosesNoWrite() throws Exception {
        Scenario.of(Orders.class, Checkout.class)
                .with(Library.JDBC, Library.WEBFLUX)
                .properties("spring.task.execution.pool.core-size=1", "spring.task.execution.pool.max-size=1")
                .bothGive(1, app -> {
                    Checkout checkout = app.bean(Checkout.class);
                    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), app.port())) {
                        client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
                        checkout.work.awaitEntered();
                    }
                    await().until(checkout.call.get()::isCancelled);
                    checkout.work.close();
                    return rows(app);
                });
    }
}
