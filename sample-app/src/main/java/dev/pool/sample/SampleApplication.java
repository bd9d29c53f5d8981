package dev.pool.sample;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Starts the shop. */
@SpringBootApplication
@EnableAsync
@EnableScheduling
public class SampleApplication {
    /**
     * Runs the shop until it is stopped.
     *
     * @param args Boot's arguments, such as {@code --server.port=8081}
     */
    public static void main(String[] args) {
        shop().run(args);
    }

    static SpringApplicationBuilder shop() {
        return new SpringApplicationBuilder(SampleApplication.class)
                .properties("shop.virtual-threads=" + (Runtime.version().feature() >= 21));
    }
}
