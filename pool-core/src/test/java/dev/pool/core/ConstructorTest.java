package dev.pool.core;

import static dev.pool.core.testing.Waits.awaitTerminated;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.AbortPolicy;
import java.util.concurrent.ThreadPoolExecutor.CallerRunsPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardOldestPolicy;
import java.util.concurrent.ThreadPoolExecutor.DiscardPolicy;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConstructorTest extends PoolFixture {
    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    private final RejectedExecutionHandler handler = (task, pool) -> events.add(task);

    @Test
    void overridesEveryPublicMethodOfTheJdkClass() {
        List<Method> declared = Stream.of(ThreadPoolExecutor.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .toList();

        assertThat(declared)
                .hasSizeGreaterThan(25)
                .allSatisfy(method -> assertThat(PoolExecutor.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .as("the class that answers %s", method)
                        .isEqualTo(PoolExecutor.class));
    }

    @Test
    void declaresNoCloseAndNoFinalizer() {
        assertThat(PoolExecutor.class.getDeclaredMethods())
                .extracting(Method::getName)
                .doesNotContain("close", "finalize");
    }

    @Test
    void keepsItsSevenParameters() {
        PoolExecutor pool = track(new PoolExecutor(2, 5, 90, SECONDS, queue, threads, handler));

        assertThat(pool.getCorePoolSize()).isEqualTo(2);
        assertThat(pool.getMaximumPoolSize()).isEqualTo(5);
        assertThat(pool.getKeepAliveTime(MILLISECONDS)).isEqualTo(90_000);
        assertThat(pool.getQueue()).isSameAs(queue);
        assertThat(pool.getThreadFactory()).isSameAs(threads);
        assertThat(pool.getRejectedExecutionHandler()).isSameAs(handler);
        assertThat(pool.allowsCoreThreadTimeOut()).isFalse();
        assertThat(pool.getPoolSize()).isZero();
    }

    @Test
    void theShorterConstructorsUseTheJdksDefaults() {
        PoolExecutor plain = track(new PoolExecutor(1, 1, 0, SECONDS, queue));
        PoolExecutor withFactory = track(new PoolExecutor(1, 1, 0, SECONDS, queue, threads));
        PoolExecutor withHandler = track(new PoolExecutor(1, 1, 0, SECONDS, queue, handler));

        assertThat(List.of(plain, withFactory))
                .allMatch(pool -> pool.getRejectedExecutionHandler() instanceof AbortPolicy);
        assertThat(List.of(plain, withHandler))
                .allSatisfy(
                        pool -> assertThat(pool.getThreadFactory()).hasSameClassAs(Executors.defaultThreadFactory()));
        assertThat(withFactory.getThreadFactory()).isSameAs(threads);
        assertThat(withHandler.getRejectedExecutionHandler()).isSameAs(handler);
    }

    @ParameterizedTest
    @CsvSource({"-1, 1, 0", "0, 0, 0", "0, -1, 0", "2, 1, 0", "1, 1, -1"})
    void refusesWhatTheJdkRefuses(int core, int max, long keepAlive) {
        assertThatIllegalArgumentException().isThrownBy(() -> new PoolExecutor(core, max, keepAlive, SECONDS, queue));
    }

    @Test
    void refusesNullParts() {
        assertThatNullPointerException().isThrownBy(() -> new PoolExecutor(1, 1, 0, null, queue));
        assertThatNullPointerException().isThrownBy(() -> new PoolExecutor(1, 1, 0, SECONDS, null));
        assertThatNullPointerException().isThrownBy(() -> new PoolExecutor(1, 1, 0, SECONDS, queue, null, handler));
        assertThatNullPointerException().isThrownBy(() -> new PoolExecutor(1, 1, 0, SECONDS, queue, threads, null));
    }

    @Test
    void takesTheLargestValuesThatTheJdkTakes() {
        PoolExecutor pool = track(new PoolExecutor(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE, HOURS, queue));

        assertThat(resultOf(pool.submit(() -> 1))).isOne();
        assertThat(pool.getMaximumPoolSize()).isEqualTo(Integer.MAX_VALUE);
        assertThat(pool.getKeepAliveTime(NANOSECONDS)).isEqualTo(Long.MAX_VALUE);
    }

    static Stream<BlockingQueue<Runnable>> queues() {
        return Stream.of(
                new ArrayBlockingQueue<>(4),
                new LinkedBlockingQueue<>(),
                new SynchronousQueue<>(),
                new PriorityBlockingQueue<>(1, Comparator.comparingInt(Object::hashCode)),
                new LinkedBlockingDeque<>(4),
                new LinkedTransferQueue<>(),
                new TaskQueue<>(4));
    }

    @ParameterizedTest
    @MethodSource("queues")
    void runsEveryTaskOnceOnAnyQueue(BlockingQueue<Runnable> any) {
        PoolExecutor pool = track(new PoolExecutor(2, 4, 1, SECONDS, any, new CallerRunsPolicy()));

        IntStream.range(0, 1000).forEach(id -> pool.execute(note(id)));
        finish(pool);

        assertThat(events).hasSize(1000).doesNotHaveDuplicates();
    }

    @Test
    void theQueueHoldsTheUsersOwnTasksAndMayBeFilledAndDrainedDirectly() {
        queue.add(note("before the pool"));
        PoolExecutor pool = track(new PoolExecutor(1, 1, 0, SECONDS, queue));
        pool.prestartCoreThread();
        Gate gate = occupy(pool);
        Runnable drained = note("drained");
        pool.execute(drained);

        assertThat(queue.poll()).isSameAs(drained);
        queue.add(note("direct"));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly("before the pool", "direct");
    }

    @ParameterizedTest
    @CsvSource({"caller-runs, late queued", "discard, queued", "discard-oldest, late"})
    void theJdksHandlersDoWhatTheyDoInTheJdk(String policy, String ran) {
        RejectedExecutionHandler jdks = switch (policy) {
            case "caller-runs" -> new CallerRunsPolicy();
            case "discard" -> new DiscardPolicy();
            default -> new DiscardOldestPolicy();
        };
        PoolExecutor pool = track(new PoolExecutor(1, 1, 0, SECONDS, new TaskQueue<>(1), jdks));
        Gate gate = occupy(pool);
        pool.execute(note("queued"));

        pool.execute(note("late"));
        gate.open();
        pool.shutdown();
        pool.execute(note("after shutdown"));
        awaitTerminated(pool);

        assertThat(events).isEqualTo(List.of(ran.split(" ")));
    }

    @Test
    void aUsersHandlerGetsTheTaskAndThePool() {
        PoolExecutor pool = track(new PoolExecutor(
                1, 1, 0, SECONDS, new SynchronousQueue<>(), (task, from) -> events.addAll(List.of(task, from))));
        occupy(pool);

        pool.execute(NOTHING);

        assertThat(events).containsExactly(NOTHING, pool);
    }

    @Test
    void whatNeedsTheBuilderSaysSo() {
        PoolExecutor pool = track(new PoolExecutor(1, 1, 0, SECONDS, queue));

        assertThatIllegalStateException().isThrownBy(pool::snapshot).withMessageContaining("PoolExecutor.builder");
        assertThatIllegalStateException().isThrownBy(() -> pool.execute(TaskOptions.named("a"), NOTHING));
    }
}
