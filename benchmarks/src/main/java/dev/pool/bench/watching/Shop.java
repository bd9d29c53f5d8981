package dev.pool.bench.watching;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application with executors of its own, which knows nothing of Pool. Nothing in it is at fault. */
@EnableAutoConfiguration
@EnableScheduling
class Shop {
    static ConfigurableApplicationContext start() {
        return new SpringApplicationBuilder(Shop.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.tomcat.max-keep-alive-requests=-1",
                        "server.tomcat.accept-count=1000",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn")
                .run();
    }

    private static ThreadPoolTaskExecutor pool(int core, int max) {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.setCorePoolSize(core);
        executor.setMaxPoolSize(max);
        return executor;
    }

    @Bean
    ThreadPoolTaskExecutor quotes() {
        return pool(6, 20);
    }

    @Bean
    ThreadPoolTaskExecutor mail() {
        return pool(4, 20);
    }

    @Bean
    ThreadPoolTaskExecutor consumers() {
        return pool(2, 2);
    }

    @Bean(destroyMethod = "shutdownNow")
    ExecutorService exports() {
        return Executors.newFixedThreadPool(4);
    }

    @Bean
    ForkJoinPool sums() {
        return new ForkJoinPool(2);
    }

    @Bean
    Orders orders(
            @Qualifier("quotes") ThreadPoolTaskExecutor quotes,
            @Qualifier("mail") ThreadPoolTaskExecutor mail,
            @Qualifier("consumers") ThreadPoolTaskExecutor consumers,
            @Qualifier("exports") ExecutorService exports,
            @Qualifier("sums") ForkJoinPool sums) {
        Orders orders = new Orders(quotes, mail, exports, sums);
        consumers.execute(orders::consume);
        consumers.execute(orders::consume);
        return orders;
    }

    /** Requests that fan out and wait, consumer loops, long polls, bursts and jobs. */
    @RestController
    static class Orders {
        private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
        private final ThreadPoolTaskExecutor quotes;
        private final ThreadPoolTaskExecutor mail;
        private final ExecutorService exports;
        private final ForkJoinPool sums;

        Orders(ThreadPoolTaskExecutor quotes, ThreadPoolTaskExecutor mail, ExecutorService exports, ForkJoinPool sums) {
            this.quotes = quotes;
            this.mail = mail;
            this.exports = exports;
            this.sums = sums;
        }

        /** Stands in for a call to another server. */
        private static void call(int meanMillis) {
            long millis = meanMillis / 2 + ThreadLocalRandom.current().nextLong(meanMillis + 1);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        }

        @GetMapping("/order")
        String order() {
            CompletableFuture<?>[] asked = IntStream.range(0, 3)
                    .mapToObj(carrier -> quotes.submitCompletable(() -> call(40)))
                    .toArray(CompletableFuture<?>[]::new);
            CompletableFuture.allOf(asked).join();
            mail.execute(() -> call(50));
            events.add("order");
            return "ok";
        }

        @GetMapping("/poll")
        String poll() {
            call(90_000);
            return "ok";
        }

        @GetMapping("/price")
        String price() {
            call(10);
            return "ok";
        }

        void consume() {
            try {
                while (true) {
                    call(events.take().length());
                }
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        }

        @Scheduled(fixedRate = 20_000)
        void export() {
            IntStream.range(0, 400).forEach(row -> exports.execute(() -> call(150)));
        }

        @Scheduled(fixedDelay = 7_000)
        void report() throws InterruptedException, ExecutionException {
            call(sums.submit(() ->
                            IntStream.range(0, 2_000).parallel().map(row -> 1).sum())
                    .get());
        }

        @Scheduled(fixedRate = 500)
        void heartbeat() {
            call(5);
        }
    }
}
