package dev.pool.sample.faults;

import java.util.concurrent.ExecutionException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Prints shipping labels on a hand-made executor that knows nothing of Pool. Its four threads share one printer. */
@RestController
class LabelController {
    private final ThreadPoolTaskExecutor labels;
    private final Object printer = new Object();

    @Configuration(proxyBeanMethods = false)
    static class LabelExecutor {
        /** Not a default candidate, so that plain {@code @Async} calls stay on the default pool. */
        @Bean(defaultCandidate = false)
        ThreadPoolTaskExecutor labels() {
            ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
            executor.setCorePoolSize(4);
            executor.setMaxPoolSize(4);
            return executor;
        }
    }

    LabelController(@Qualifier("labels") ThreadPoolTaskExecutor labels) {
        this.labels = labels;
    }

    @PostMapping("/labels")
    String label() throws InterruptedException, ExecutionException {
        return labels.submit(this::print).get();
    }

    private String print() throws InterruptedException {
        synchronized (printer) {
            Thread.sleep(20);
            return "printed";
        }
    }
}
