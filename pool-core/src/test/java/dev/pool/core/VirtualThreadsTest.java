package dev.pool.core;

import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.internal.queue.Spin;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import dev.pool.core.testing.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

class VirtualThreadsTest extends PoolFixture {
    private PoolBuilder virtual() {
        return builder().virtualThreads(true);
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void anOlderJavaIsRefusedAtTheStart() {
        assertThatExceptionOfType(InvalidSettingException.class)
                .isThrownBy(virtual()::build)
                .withMessageContainingAll(name, "virtual-threads", "Java 21");
    }

    @Nested
    @EnabledForJreRange(min = JRE.JAVA_21)
    class OnJava21 {
        @Test
        void tasksRunOnNamedVirtualThreadsThatDoNotStayIdle() throws ReflectiveOperationException {
            PoolExecutor pool = build(virtual());

            Thread thread = resultOf(pool.submit(Thread::currentThread));

            assertThat(Thread.class.getMethod("isVirtual").invoke(thread)).isEqualTo(true);
            assertThat(thread.getName()).isEqualTo(name + "-1");
            eventually(() -> assertThat(thread.isAlive()).isFalse());
            assertThat(pool.getPoolSize()).isZero();
        }

        @Test
        void theMaximumLimitsConcurrencyTheQueueIsBoundedAndShutdownFinishesIt() {
            PoolExecutor pool = build(virtual().maxSize(2).queueCapacity(1));
            List<Gate> gates = List.of(occupy(pool), occupy(pool));
            pool.execute(NOTHING);

            assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(NOTHING));
            assertThat(pool.snapshot().running()).hasSize(2);
            pool.shutdown();
            gates.forEach(Gate::open);

            assertOutcomes(pool, Map.of(SUCCEEDED, 3, REJECTED, 1));
        }

        @Test
        void tenThousandTasksBlockAtOnceByDefault() {
            PoolExecutor pool = build(virtual());
            CountDownLatch together = new CountDownLatch(10_000);

            IntStream.range(0, 10_000)
                    .forEach(i -> pool.execute(() -> {
                        together.countDown();
                        Waits.await(together);
                    }));

            assertOutcomes(pool, Map.of(SUCCEEDED, 10_000));
        }

        @Test
        void keysAndTimeoutsWork() {
            PoolExecutor pool = build(virtual());
            TaskOptions keyed = TaskOptions.NONE.withKey("key");

            Future<?> slow = pool.submit(keyed.withRunTimeout(BRIEF), gate()::call);
            IntStream.range(0, 100).forEach(id -> pool.execute(keyed, note(id)));
            finish(pool);

            assertThat(failureOf(slow)).isInstanceOf(TimeoutException.class);
            assertThat(events).isEqualTo(IntStream.range(0, 100).boxed().toList());
        }

        @Test
        void nothingSpins() {
            assertThat(resultOf(build(virtual()).submit(new Spin()::isWorthTrying)))
                    .isFalse();
        }

        /** Shows that the recording would see a pin. */
        private synchronized void pin() {
            LockSupport.parkNanos(1_000_000);
        }

        /** From Java 24 on, only native code and class loading can pin. */
        @Test
        @EnabledForJreRange(max = JRE.JAVA_23)
        void noCarrierIsPinned(@TempDir Path directory) throws IOException {
            contend(); // Until then, a thread may have to wait inside one of the pool's own initializers.
            Path file = directory.resolve("pins.jfr");
            try (Recording recording = new Recording()) {
                recording.enable("jdk.VirtualThreadPinned").withoutThreshold().withStackTrace();
                recording.start();
                contend();
                resultOf(build(virtual()).submit(this::pin));
                recording.dump(file);
            }

            assertThat(RecordingFile.readAllEvents(file))
                    .isNotEmpty()
                    .allSatisfy(pin -> assertThat(pin.getStackTrace().getFrames())
                            .extracting(frame -> frame.getMethod().getName())
                            .contains("pin"));
        }

        /** Virtual threads submit, wait for room, read statistics, wait for results and time out, all at once. */
        private void contend() {
            PoolBuilder small = virtual().maxSize(4).queueCapacity(8).rejectionPolicy(RejectionPolicy.BLOCK);
            PoolExecutor keyed = build(small.runTimeout(LONG));
            PoolExecutor ranked = build(small.queueType(QueueType.PRIORITY));
            PoolExecutor callers = build(virtual());
            Runnable nap = () -> LockSupport.parkNanos(10_000);
            IntStream.range(0, 300)
                    .mapToObj(id -> callers.submit(() -> {
                        resultOf(keyed.submit(TaskOptions.NONE.withKey(id % 5), nap));
                        resultOf(ranked.submit(TaskOptions.NONE.withPriority(id % 5), nap));
                        failureOf(callers.submit(TaskOptions.NONE.withRunTimeout(BRIEF), gate()::call));
                        return keyed.snapshot();
                    }))
                    .toList()
                    .forEach(Waits::resultOf);
        }

        @Test
        void settingsThatWouldKeepIdleThreadsAreRefused() {
            assertThat(List.of(
                            virtual().prestart(true),
                            virtual().keepAlive(LONG),
                            virtual().allowCoreThreadTimeout(false)))
                    .allSatisfy(builder ->
                            assertThatThrownBy(builder::build).hasMessageContaining("no idle virtual threads"));
        }
    }
}
