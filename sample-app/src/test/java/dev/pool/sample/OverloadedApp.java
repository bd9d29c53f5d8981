package dev.pool.sample;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** An application with no {@code pool} key, whose producers never let up. It ends itself if its test does not. */
@EnableAutoConfiguration
@EnableAsync
class OverloadedApp {
    private static final long LIFETIME_SECONDS = Long.getLong("lifetime", 0);

    public static void main(String[] args) throws InterruptedException {
        SpringApplication.run(
                OverloadedApp.class,
                "--spring.config.name=none",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=pools");
        Thread.sleep(LIFETIME_SECONDS * 1000);
        Runtime.getRuntime().halt(1);
    }

    static class Uploads {
        @Async
        void store(byte[] upload) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(10));
        }
    }

    @Bean
    Uploads uploads() {
        return new Uploads();
    }

    @Bean
    ApplicationRunner producers(Uploads uploads) {
        return args -> {
            new Thread(() -> produce(uploads)).start();
            new Thread(() -> produce(uploads)).start();
        };
    }

    private static void produce(Uploads uploads) {
        while (true) {
            try {
                uploads.store(new byte[1024]);
            } catch (TaskRejectedException expected) {
                // The pool counts it.
            }
        }
    }

    @Bean
    RouterFunction<ServerResponse> liveHeap() {
        return RouterFunctions.route()
                .GET("/heap", request -> {
                    System.gc();
                    long bytes = ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(space -> space.getType() == MemoryType.HEAP)
                            .mapToLong(space -> space.getCollectionUsage().getUsed())
                            .sum();
                    return ServerResponse.ok().body(Map.of("bytes", bytes));
                })
                .build();
    }
}
