package dev.pool.spring.apps;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pool.core.PoolExecutor;
import dev.pool.core.stats.TaskStats;
import dev.pool.spring.Apps;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.async.PoolTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** A class of its own, since Boot finds no generated code for a nested main class. */
@EnableAutoConfiguration
@EnableAsync
@Import(AheadOfTimeApp.Work.class)
public class AheadOfTimeApp {
    static class Work {
        private final Executor byType;

        Work(ThreadPoolTaskExecutor byType) {
            this.byType = byType;
        }

        @Async
        public CompletableFuture<String> plain() {
            return completedFuture(Thread.currentThread().getName() + " " + ((PoolTaskExecutor) byType).getPoolName());
        }

        @Async("mail")
        @PoolTask(key = "#to")
        public CompletableFuture<String> mail(String to) {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(AheadOfTimeApp.class)
                .web(WebApplicationType.NONE)
                .run(arguments)) {
            Work work = context.getBean(Work.class);
            PoolExecutor mail = Apps.pool(context, "mail").getThreadPoolExecutor();
            System.out.println("plain: " + work.plain().get());
            System.out.println("mail: " + work.mail("ada").get() + " " + mail.getCorePoolSize() + " "
                    + mail.snapshot().tasks().stream().map(TaskStats::name).toList());
        }
    }
}
