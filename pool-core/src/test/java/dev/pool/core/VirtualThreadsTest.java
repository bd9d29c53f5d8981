package dev.pool.core;

import static dev.pool.core.Waits.eventually;
import static dev.pool.core.Waits.failureOf;
import static dev.pool.core.Waits.finish;
import static dev.pool.core.Waits.resultOf;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.core.settings.InvalidSettingException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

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
