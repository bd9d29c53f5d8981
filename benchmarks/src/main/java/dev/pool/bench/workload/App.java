package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** A Spring Boot app that knows nothing of Pool. The fork's class path decides whether it has the starter. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableAsync
class App {
    static final String NO_WEB_SERVER = "--spring.main.web-application-type=none";

    private static final List<String> SILENT = List.of("--logging.level.root=off", "--spring.main.banner-mode=off");

    static ConfigurableApplicationContext start(List<String> arguments) {
        return SpringApplication.run(
                App.class, Stream.concat(SILENT.stream(), arguments.stream()).toArray(String[]::new));
    }

    /** Throws unless the default executor is the one that the contestant stands for. */
    static void confirm(ConfigurableApplicationContext app, Contestant contestant) {
        String type = app.getBean("applicationTaskExecutor").getClass().getName();
        if (type.startsWith("dev.pool.") != (contestant == Contestant.STARTER)) {
            throw new IllegalStateException(contestant.title + " would be measured on a " + type + ".");
        }
    }

    @Bean
    Service service() {
        return new Service();
    }

    static class Service {
        @Async
        public void run(Runnable task) {
            task.run();
        }

        @Async
        public CompletableFuture<Integer> echo(int question) {
            return CompletableFuture.completedFuture(question);
        }
    }
}
