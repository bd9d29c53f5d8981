package dev.pool.spring.autoconfigure;

import static dev.pool.spring.Apps.assertMistake;
import static dev.pool.spring.Apps.defaultPool;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Adding the starter moves nobody's work. */
@Timeout(60)
class AppShapesTest {
    private static final String NAMED = "pool.executors.mail.core-size=1";

    @EnableAsync
    static class Work {
        @Async
        public CompletableFuture<String> where() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    static class MailWork {
        @Async("mail")
        public CompletableFuture<String> where() {
            return completedFuture(Thread.currentThread().getName());
        }
    }

    static class OwnSpringExecutor {
        @Bean
        ThreadPoolTaskExecutor own() {
            return new ThreadPoolTaskExecutor();
        }
    }

    static class OwnPlainExecutor {
        @Bean
        Executor plain() {
            return threads("plain-");
        }
    }

    static class NamedTaskExecutor {
        @Bean
        Executor taskExecutor() {
            return threads("by-name-");
        }
    }

    static class OwnApplicationTaskExecutor {
        @Bean
        ThreadPoolTaskExecutor applicationTaskExecutor() {
            return new ThreadPoolTaskExecutor();
        }
    }

    static class Configurer implements AsyncConfigurer {
        @Override
        public Executor getAsyncExecutor() {
            return threads("configured-");
        }
    }

    static class HandlerOnlyConfigurer implements AsyncConfigurer {}

    @EnableScheduling
    static class Scheduling {}

    static class LazyBeans {
        @Bean
        static LazyInitializationBeanFactoryPostProcessor lazy() {
            return new LazyInitializationBeanFactoryPostProcessor();
        }
    }

    private static Executor threads(String prefix) {
        return task -> new Thread(task, prefix + 1).start();
    }

    @SuppressWarnings("ImmutableEnumChecker")
    enum Shape {
        NO_EXECUTOR("task-", true),
        OWN_THREAD_POOL_TASK_EXECUTOR("own-", false, OwnSpringExecutor.class),
        OWN_PLAIN_EXECUTOR("SimpleAsyncTaskExecutor-", false, OwnPlainExecutor.class),
        BEAN_NAMED_TASK_EXECUTOR("by-name-", false, NamedTaskExecutor.class),
        OWN_APPLICATION_TASK_EXECUTOR("applicationTaskExecutor-", false, OwnApplicationTaskExecutor.class),
        ASYNC_CONFIGURER("configured-", true, Configurer.class),
        HANDLER_ONLY_CONFIGURER("task-", true, HandlerOnlyConfigurer.class),
        HANDLER_ONLY_CONFIGURER_AND_PLAIN_EXECUTOR(
                "by-name-", false, HandlerOnlyConfigurer.class, NamedTaskExecutor.class),
        SCHEDULING("task-", true, Scheduling.class),
        MODE_FORCE("task-", false, OwnSpringExecutor.class),
        VIRTUAL_THREADS("task-", Runtime.version().feature() < 21),
        LAZY_INITIALIZATION("task-", true, LazyBeans.class);

        final String threads;
        final boolean hasDefaultPool;
        final Class<?>[] classes;

        Shape(String threads, boolean hasDefaultPool, Class<?>... classes) {
            this.threads = threads;
            this.hasDefaultPool = hasDefaultPool;
            this.classes = classes;
        }

        ApplicationContextRunner on(ApplicationContextRunner base) {
            ApplicationContextRunner app =
                    base.withUserConfiguration(Work.class).withUserConfiguration(classes);
            return switch (this) {
                case MODE_FORCE -> app.withPropertyValues("spring.task.execution.mode=force");
                case VIRTUAL_THREADS -> app.withPropertyValues("spring.threads.virtual.enabled=true");
                default -> app;
            };
        }
    }

    private static String threadsOf(ApplicationContext context) throws Exception {
        return context.getBean(Work.class).where().get().replaceAll("\\d+$", "");
    }

    @ParameterizedTest
    @EnumSource
    void asyncRunsWhereItDidWithAndWithoutANamedPool(Shape shape) {
        shape.on(Apps.STOCK).run(context -> assertThat(threadsOf(context)).isEqualTo(shape.threads));
        shape.on(Apps.STARTER).run(context -> assertUnmoved(shape, context));
        shape.on(Apps.STARTER)
                .withPropertyValues(NAMED)
                .withBean(MailWork.class)
                .run(context -> {
                    assertUnmoved(shape, context);
                    assertThat(context.getBean(MailWork.class).where().get()).isEqualTo("mail-1");
                });
    }

    private static void assertUnmoved(Shape shape, ApplicationContext context) throws Exception {
        assertThat(threadsOf(context)).isEqualTo(shape.threads);
        Optional<PoolTaskExecutor> pool = context.getBean(Pools.class).find("applicationTaskExecutor");
        assertThat(pool.isPresent()).isEqualTo(shape.hasDefaultPool);
        pool.ifPresent(
                present -> assertThat(present.getThreadPoolExecutor().snapshot().submitted())
                        .isEqualTo(shape.threads.equals("task-") ? 1 : 0));
    }

    @ParameterizedTest
    @EnumSource
    @ExtendWith(OutputCaptureExtension.class)
    void aKeyOfTheDefaultPoolMovesNoWorkAndIsReportedOnceIfNothingUsesIt(Shape shape, CapturedOutput log) {
        shape.on(Apps.STARTER).withPropertyValues("pool.stuck-after=7s").run(context -> {
            assertThat(threadsOf(context)).isEqualTo(shape.threads);
            boolean used = shape.threads.equals("task-");
            assertThat(log.getAll().lines().filter(line -> line.contains("Nothing uses pool.stuck-after")))
                    .hasSize(used ? 0 : 1);
            if (used) {
                assertThat(Apps.settings(defaultPool(context)).stuckAfter()).hasSeconds(7);
            }
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anExecutorOfTheApplicationsOwnTakesThePlaceOfANamedPool(CapturedOutput log) {
        Shape.OWN_THREAD_POOL_TASK_EXECUTOR
                .on(Apps.STARTER)
                .withPropertyValues("pool.executors.own.core-size=1")
                .run(context -> {
                    assertThat(context.getBean("own")).isExactlyInstanceOf(ThreadPoolTaskExecutor.class);
                    assertThat(log).containsOnlyOnce("Nothing uses pool.executors.own.core-size");
                });
    }

    @Test
    void aPoolNamedLikeABeanThatIsNoExecutorIsAMistake() {
        Apps.STARTER
                .withBean("mail", String.class, () -> "taken")
                .withPropertyValues(NAMED)
                .run(context ->
                        assertMistake(context).contains("pool.executors.mail.*", "already has a bean", "Rename"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void saysWhyThereIsNoDefaultPool(CapturedOutput log) {
        Shape.OWN_PLAIN_EXECUTOR
                .on(Apps.STARTER)
                .run(context ->
                        assertThat(log).contains("no default pool, because the application has its own executor"));
    }

    record Injected(
            ThreadPoolTaskExecutor byType,
            @Qualifier("mail") Executor byName) {}

    @Test
    void injectionByTypeGivesTheDefaultPoolAndAQualifierANamedOne() {
        Apps.STARTER.withPropertyValues(NAMED).withBean(Injected.class).run(context -> {
            assertThat(context.getBean(Injected.class))
                    .isEqualTo(new Injected(defaultPool(context), Apps.pool(context, "mail")));
            assertThat(context.getBean("taskExecutor")).isSameAs(defaultPool(context));
            assertThat(context.getBean("bootstrapExecutor")).isSameAs(defaultPool(context));
        });
    }

    @Test
    void neverEnablesAsyncItself() {
        Apps.STARTER
                .withPropertyValues(NAMED)
                .withBean(MailWork.class)
                .run(context -> assertThat(context.getBean(MailWork.class).where())
                        .isCompletedWithValue(Thread.currentThread().getName()));
    }

    @Test
    void canBeTurnedOffWhateverElseIsSet() {
        Apps.STARTER
                .withPropertyValues("pool.enabled=false", NAMED, "pool.nonsense=1")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(Pools.class)
                        .doesNotHaveBean(PoolTaskExecutor.class)
                        .hasSingleBean(ThreadPoolTaskExecutor.class));
    }
}
