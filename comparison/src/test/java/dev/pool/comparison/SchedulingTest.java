package dev.pool.comparison;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.TriggerContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import reactor.core.publisher.Mono;

/** With a key under {@code pool.scheduler} the scheduler is ours, and an application sees what it saw on Boot's. */
@SuppressWarnings("FutureReturnValueIgnored")
class SchedulingTest {
    private static final String KEY = "pool.scheduler.stuck-after=2m";
    private static final ThreadLocal<String> DECORATED = new ThreadLocal<>();

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    static class Scheduling {}

    static class Jobs {
        final Map<String, AtomicInteger> runs = new ConcurrentHashMap<>();
        final Set<String> threads = ConcurrentHashMap.newKeySet();

        void ran(String job) {
            threads.add(Thread.currentThread().getName().replaceAll("\\d+$", "") + DECORATED.get());
            runs.computeIfAbsent(job, first -> new AtomicInteger()).incrementAndGet();
        }

        int runsOf(String job) {
            return runs.getOrDefault(job, new AtomicInteger()).get();
        }

        void awaitRuns(String job, int count) {
            await().pollInterval(Duration.ofMillis(5)).until(() -> runsOf(job) >= count);
        }

        @Scheduled(fixedRate = 10)
        void rate() {
            ran("rate");
        }

        @Scheduled(fixedDelay = 10)
        void failing() {
            ran("failing");
            throw new IllegalStateException("planted");
        }

        @Scheduled(cron = "* * * * * *")
        void cron() {
            ran("cron");
        }

        @Scheduled(initialDelay = 10)
        void once() {
            ran("once");
        }

        @Scheduled(fixedDelay = 10)
        Mono<Void> reactive() {
            return Mono.fromRunnable(() -> ran("reactive"));
        }

        @Scheduled(cron = "0 0 0 29 2 *")
        void leapDay() {}
    }

    static class Customized {
        final Set<String> handled = ConcurrentHashMap.newKeySet();

        @Bean
        ThreadPoolTaskSchedulerCustomizer errors() {
            return scheduler -> scheduler.setErrorHandler(failure -> handled.add(failure.getMessage()));
        }

        @Bean
        SimpleAsyncTaskSchedulerCustomizer errorsOnVirtualThreads() {
            return scheduler -> scheduler.setErrorHandler(failure -> handled.add(failure.getMessage()));
        }

        @Bean
        TaskDecorator decorator() {
            return task -> () -> {
                DECORATED.set("decorated");
                try {
                    task.run();
                } finally {
                    DECORATED.remove();
                }
            };
        }
    }

    private static Scenario scenario(Class<?>... more) {
        Class<?>[] classes = Arrays.copyOf(more, more.length + 1);
        classes[more.length] = Scheduling.class;
        return Scenario.of(classes).properties(KEY, "logging.level.org.springframework.scheduling.support=off");
    }

    private static ThreadPoolTaskScheduler scheduler(App app) {
        ThreadPoolTaskScheduler scheduler = app.context().getBean("taskScheduler", ThreadPoolTaskScheduler.class);
        assertThat(scheduler.getClass().getSimpleName())
                .isEqualTo(app.hasStarter() ? "PoolTaskScheduler" : "ThreadPoolTaskScheduler");
        return scheduler;
    }

    @Test
    void everyKindOfJobRunsWithBootsKeysCustomizersAndDecorator() throws Exception {
        scenario(Jobs.class, Customized.class)
                .properties("spring.task.scheduling.pool.size=3", "spring.task.scheduling.thread-name-prefix=jobs-")
                .bothGive(List.of(Set.of("jobs-decorated"), Set.of("planted"), 3, 1), app -> {
                    Jobs jobs = app.bean(Jobs.class);
                    List.of("rate", "failing", "reactive").forEach(job -> jobs.awaitRuns(job, 3));
                    List.of("cron", "once").forEach(job -> jobs.awaitRuns(job, 1));
                    return List.of(
                            jobs.threads,
                            app.bean(Customized.class).handled,
                            scheduler(app).getScheduledThreadPoolExecutor().getCorePoolSize(),
                            jobs.runsOf("once"));
                });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void onVirtualThreadsBootsOtherCustomizersApply() throws Exception {
        scenario(Jobs.class, Customized.class)
                .properties("spring.threads.virtual.enabled=true")
                .bothGive(List.of(true, Set.of("planted")), app -> {
                    app.bean(Jobs.class).awaitRuns("failing", 3);
                    CompletableFuture<Thread> thread = new CompletableFuture<>();
                    app.context()
                            .getBean("taskScheduler", TaskScheduler.class)
                            .schedule(() -> thread.complete(Thread.currentThread()), Instant.now());
                    assertThat(thread.get(20, SECONDS).getName()).startsWith("scheduling-");
                    return List.of(
                            Thread.class.getMethod("isVirtual").invoke(thread.get()),
                            app.bean(Customized.class).handled);
                });
    }

    @Test
    void bootsEndpointAndObservationsShowTheJobs() throws Exception {
        scenario(Jobs.class)
                .with(Library.MVC, Library.ACTUATOR)
                .properties("management.endpoints.web.exposure.include=scheduledtasks")
                .bothGive(List.of("planted", "-02-29", true), app -> {
                    scheduler(app);
                    app.bean(Jobs.class).awaitRuns("failing", 2);
                    String failure =
                            "$.fixedDelay[?(@.runnable.target =~ /.*failing/)].lastExecution.exception.message";
                    List<String> messages = await().until(
                                    () -> JsonPath.read(app.get("/actuator/scheduledtasks"), failure),
                                    (List<String> found) -> !found.isEmpty());
                    List<String> next = JsonPath.read(
                            app.get("/actuator/scheduledtasks"),
                            "$.cron[?(@.runnable.target =~ /.*leapDay/)].nextExecution.time");
                    String day = Instant.parse(next.get(0))
                            .plusSeconds(60)
                            .atZone(ZoneId.systemDefault())
                            .toLocalDate()
                            .toString();
                    long observed = app.bean(MeterRegistry.class)
                            .get("tasks.scheduled.execution")
                            .tags("code.function", "failing", "outcome", "ERROR")
                            .timer()
                            .count();
                    return List.of(messages.get(0), day.substring(4), observed > 0);
                });
    }

    @Test
    void aTriggerSeesItsLastRunGoesOnAfterAFailureAndEndsWithNull() throws Exception {
        scenario().bothGive(List.of("first", "in order", "in order", 2, true), app -> {
            List<Object> seen = new CopyOnWriteArrayList<>();
            AtomicInteger runs = new AtomicInteger();
            Runnable failing = () -> {
                runs.incrementAndGet();
                throw new IllegalStateException("planted");
            };
            ScheduledFuture<?> job = scheduler(app).schedule(failing, context -> {
                seen.add(describe(context));
                return seen.size() == 3 ? null : Instant.now().plusMillis(5);
            });
            await().until(() -> seen.size() == 3 && job.isDone());
            seen.add(runs.get());
            seen.add(scheduler(app).schedule(failing, context -> null) == null);
            return seen;
        });
    }

    private static String describe(TriggerContext context) {
        if (context.lastScheduledExecution() == null) {
            return "first";
        }
        return context.lastCompletion().isBefore(context.lastActualExecution()) ? "reversed" : "in order";
    }

    @Test
    void itServesAsAnExecutorAndAsTheJdksScheduler() throws Exception {
        scenario().bothGive(List.of("called", "planted", "planted", "raw", "scheduling-", true), app -> {
            ThreadPoolTaskScheduler scheduler = scheduler(app);
            Callable<String> failing = () -> {
                throw new IllegalStateException("planted");
            };
            Runnable throwing = () -> {
                throw new IllegalStateException("planted");
            };
            ScheduledThreadPoolExecutor jdk = scheduler.getScheduledThreadPoolExecutor();
            List<Object> results = List.of(
                    scheduler.submitCompletable(() -> "called").get(),
                    catchThrowable(scheduler.submit(failing)::get).getCause().getMessage(),
                    catchThrowable(scheduler.schedule(throwing, Instant.now())::get)
                            .getCause()
                            .getMessage(),
                    jdk.invokeAny(List.of(() -> "raw")),
                    jdk.submit(() -> Thread.currentThread().getName().replaceAll("\\d", ""))
                            .get());
            app.context().close();
            boolean refuses =
                    catchThrowable(() -> scheduler.schedule(throwing, Instant.now())) instanceof TaskRejectedException;
            return Stream.concat(results.stream(), Stream.of(refuses)).toList();
        });
    }

    @Test
    void aStoppedContextRunsNoJobUntilItIsStarted() throws Exception {
        scenario(Jobs.class).bothGive(0, app -> {
            Jobs jobs = app.bean(Jobs.class);
            jobs.awaitRuns("rate", 1);
            app.context().stop();
            int before = jobs.runsOf("rate");
            ScheduledFuture<?> held =
                    scheduler(app).schedule(() -> {}, Instant.now().plusMillis(30));
            await().until(() -> held.getDelay(MILLISECONDS) < -30);
            int whileStopped = jobs.runsOf("rate") - before + (held.isDone() ? 1 : 0);
            app.context().start();
            held.get(20, SECONDS);
            jobs.awaitRuns("rate", before + 2);
            return whileStopped;
        });
    }

    @Test
    void closingLetsARunFinishAndWaitsForNoTimer() throws Exception {
        for (boolean awaitTermination : List.of(false, true)) {
            scenario()
                    .properties(
                            "spring.task.scheduling.shutdown.await-termination=" + awaitTermination,
                            "spring.task.scheduling.shutdown.await-termination-period=20s")
                    .bothGive(List.of("finished", true), app -> {
                        CountDownLatch started = new CountDownLatch(1);
                        CompletableFuture<String> end = new CompletableFuture<>();
                        Runnable slow = () -> {
                            started.countDown();
                            await().pollInSameThread().until(() -> app.context().isClosed());
                            end.complete(Thread.currentThread().isInterrupted() ? "interrupted" : "finished");
                        };
                        ScheduledFuture<?> job = scheduler(app).scheduleAtFixedRate(slow, Duration.ofMillis(1));
                        started.await();
                        app.context().close();
                        return List.of(end.getNow("not waited for"), job.isCancelled());
                    });
        }
    }

    static class OwnScheduler {
        @Bean
        ThreadPoolTaskScheduler own() {
            return new ThreadPoolTaskScheduler();
        }
    }

    @Test
    void theApplicationsOwnSchedulerWins() throws Exception {
        scenario(Jobs.class, OwnScheduler.class).bothGive(List.of(Set.of("own-null"), false), app -> {
            app.bean(Jobs.class).awaitRuns("rate", 1);
            return List.of(app.bean(Jobs.class).threads, app.context().containsBean("taskScheduler"));
        });
    }
}
