package dev.pool.core;

import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuilderTest extends PoolFixture {
    /** Defined by a class loader of its own, so that the loader is on the stack when the pool starts a thread. */
    public static final class Submitter implements Consumer<Executor>, Runnable {
        @Override
        public void accept(Executor pool) {
            pool.execute(this);
        }

        @Override
        public void run() {}
    }

    @Test
    void threadsAreNamedAndTakeNothingFromWhoeverStartedThem() {
        PoolExecutor pool = build(builder());
        InheritableThreadLocal<String> secret = new InheritableThreadLocal<>();
        CompletableFuture<Future<List<Object>>> seen = new CompletableFuture<>();
        Thread starter = new Thread(() -> {
            secret.set("secret");
            seen.complete(pool.submit(() -> {
                Thread self = Thread.currentThread();
                return Arrays.asList(
                        self.getName(),
                        self.isDaemon(),
                        self.getPriority(),
                        self.getContextClassLoader(),
                        secret.get());
            }));
        });
        starter.setDaemon(true);
        starter.setContextClassLoader(new ClassLoader() {});

        starter.start();

        assertThat(resultOf(resultOf(seen)))
                .containsExactly(name + "-1", false, Thread.NORM_PRIORITY, PoolExecutor.class.getClassLoader(), null);
    }

    @Test
    void threadsGetTheGivenPrefixAndClassLoader() {
        ClassLoader loader = new ClassLoader() {};

        Thread thread = occupy(build(builder().threadNamePrefix("mail#").contextClassLoader(loader)))
                .thread();

        assertThat(thread.getName()).isEqualTo("mail#1");
        assertThat(thread.getContextClassLoader()).isSameAs(loader);
    }

    @Test
    void anIdleThreadDoesNotKeepItsSubmittersClassLoader() throws Exception {
        PoolExecutor pool = build(oneThread().runTimeout(LONG));

        awaitCollected(submitFromAnotherLoader(pool));

        assertThat(pool.getPoolSize()).isOne();
    }

    @SuppressWarnings("unchecked")
    private static WeakReference<ClassLoader> submitFromAnotherLoader(Executor pool) throws Exception {
        URL classes = Submitter.class.getProtectionDomain().getCodeSource().getLocation();
        Thread self = Thread.currentThread();
        ClassLoader usual = self.getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            self.setContextClassLoader(loader);
            ((Consumer<Executor>) loader.loadClass(Submitter.class.getName())
                            .getConstructor()
                            .newInstance())
                    .accept(pool);
            return new WeakReference<>(loader);
        } finally {
            self.setContextClassLoader(usual);
        }
    }

    @Test
    void eachMethodSetsTheSettingOfItsName() throws ReflectiveOperationException {
        Map<Setting, Object> values = PoolSettings.of(
                        name,
                        Map.of(
                                Setting.CORE_SIZE,
                                3,
                                Setting.MAX_SIZE,
                                5,
                                Setting.KEEP_ALIVE,
                                BRIEF,
                                Setting.QUEUE_TYPE,
                                QueueType.ARRAY,
                                Setting.QUEUE_TIMEOUT,
                                Duration.ofSeconds(7),
                                Setting.RUN_TIMEOUT,
                                LONG,
                                Setting.PRESTART,
                                true,
                                Setting.STUCK_AFTER,
                                Duration.ofSeconds(9),
                                Setting.HISTOGRAMS,
                                true,
                                Setting.CONTEXT,
                                ContextMode.ALL))
                .toMap();
        PoolBuilder builder = builder();

        for (Setting setting : Setting.values()) {
            Class<?> parameter = MethodType.methodType(setting.type()).unwrap().returnType();
            PoolBuilder.class.getMethod(setting.camelKey(), parameter).invoke(builder, values.get(setting));
        }

        assertThat(builder.settings().toMap()).isEqualTo(values);
    }

    @Test
    void prestartStartsTheCoreWithThePool() {
        assertThat(build(builder().coreSize(3).prestart(true)).getPoolSize()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
    void everyQueueTypeIsBoundedAndKeepsArrivalOrder(QueueType type) {
        PoolExecutor pool = build(oneThread().queueType(type).queueCapacity(3));
        Gate gate = occupy(pool);
        pool.execute(note(1));
        pool.submit(note(2));
        pool.submit(() -> events.add(3));

        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(note(4)));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly(1, 2, 3);
    }

    @Test
    void aUsersQueueHoldsTheirOwnTasksAndExcludesWhatItCannotServe() {
        BlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(5);
        PoolExecutor pool = build(oneThread().queue(queue));
        occupy(pool);

        pool.execute(NOTHING);

        assertThat(queue).containsExactly(NOTHING);
        assertRefused(builder().queue(queue).queueType(QueueType.FIFO), Setting.QUEUE_TYPE);
        assertRefused(builder().queue(queue).queueCapacity(9), Setting.QUEUE_CAPACITY);
        assertRefused(builder().queue(queue).queueTimeout(LONG), Setting.QUEUE_TIMEOUT);
        assertRefused(builder().queueType(QueueType.CUSTOM), Setting.QUEUE_TYPE);
    }

    @Test
    void refusesAHandlerBesideAPolicyAndABlankName() {
        assertRefused(
                builder().rejectionPolicy(RejectionPolicy.BLOCK).rejectionHandler((task, pool) -> {}),
                Setting.REJECTION_POLICY);
        assertThatIllegalArgumentException().isThrownBy(() -> PoolExecutor.builder(" "));
    }

    private static void assertRefused(PoolBuilder builder, Setting setting) {
        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(builder::build)
                .extracting(InvalidSettingException::setting)
                .isEqualTo(setting);
    }
}
