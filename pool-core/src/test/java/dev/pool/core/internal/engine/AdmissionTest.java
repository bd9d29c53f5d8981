package dev.pool.core.internal.engine;

import static dev.pool.core.testing.Waits.awaitParked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.pool.core.PoolExecutor;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(PoolFixture.Kind.class)
class AdmissionTest extends PoolFixture {
    @Parameter
    Kind kind;

    /** Lets a test act between admission's first look at the pool and the moment when the task is queued. */
    @SuppressWarnings("serial")
    private static final class SlowQueue extends LinkedBlockingQueue<Runnable> {
        volatile Runnable beforeOffer = NOTHING;

        SlowQueue() {
            super(10);
        }

        @Override
        public boolean offer(Runnable task) {
            beforeOffer.run();
            return super.offer(task);
        }
    }

    @Test
    void fillsTheCoreThenTheQueueThenGrowsThenRejects() {
        PoolExecutor pool = pool(kind, 2, 3, 1);
        Gate queued = gate();

        occupy(pool);
        occupy(pool);
        pool.execute(queued);
        assertThat(pool.getPoolSize()).isEqualTo(2);
        occupy(pool);

        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(NOTHING));
        assertThat(pool.getQueue()).containsExactly(queued);
        assertThat(List.of(pool.getPoolSize(), pool.getActiveCount(), pool.getLargestPoolSize()))
                .containsOnly(3);
        assertThat(pool.getTaskCount()).isEqualTo(4);
        assertThat(pool.getCompletedTaskCount()).isZero();
        assertThat(pool.toString()).contains("RUNNING", "threads = 3", "queued = 1");
    }

    @Test
    void startsACoreThreadEvenIfAnotherIsIdle() {
        PoolExecutor pool = pool(kind, 2, 2, 10);
        Thread first = resultOf(pool.submit(Thread::currentThread));
        awaitParked(first);

        assertThat(resultOf(pool.submit(Thread::currentThread))).isNotSameAs(first);
    }

    @Test
    void aPoolWithNoCoreStartsOneThreadForItsQueue() {
        PoolExecutor pool = pool(kind, 0, 4, 10);
        Gate gate = occupy(pool);

        IntStream.range(0, 5).forEach(id -> pool.execute(note(id)));
        gate.open();
        finish(pool);

        assertThat(events).containsExactly(0, 1, 2, 3, 4);
        assertThat(pool.getLargestPoolSize()).isOne();
    }

    @Test
    void aTaskQueuedJustAfterThePoolEndedIsTakenBackAndRejected() {
        SlowQueue queue = new SlowQueue();
        PoolExecutor pool = pool(kind, 1, 1, queue);
        pool.prestartCoreThread();
        queue.beforeOffer = () -> finish(pool);

        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> pool.execute(NOTHING));
        assertThat(queue).isEmpty();
    }

    @Test
    void aTaskQueuedJustAfterTheLastThreadLeftGetsANewOne() {
        SlowQueue queue = new SlowQueue();
        PoolExecutor pool = pool(kind, 1, 1, queue);
        pool.prestartCoreThread();
        queue.beforeOffer = () -> {
            pool.setKeepAliveTime(1, MILLISECONDS);
            pool.allowCoreThreadTimeOut(true);
            eventually(() -> assertThat(pool.getPoolSize()).isZero());
        };

        assertThat(resultOf(pool.submit(() -> "ran"))).isEqualTo("ran");
    }

    @Test
    void noTaskIsStrandedByALastThreadThatKeepsTimingOut() {
        PoolExecutor pool = pool(kind, 0, 1, 10);
        pool.setKeepAliveTime(1, NANOSECONDS);

        for (int i = 0; i < 300; i++) {
            assertThat(resultOf(pool.submit(NOTHING, i))).isEqualTo(i);
        }
    }

    @Test
    void aBurstReachesEverySleepingThread() {
        PoolExecutor pool = pool(kind, 6, 6, 10);
        pool.prestartAllCoreThreads();

        for (int burst = 0; burst < 50; burst++) {
            List<Gate> gates = Stream.generate(this::gate).limit(6).toList();
            gates.forEach(pool::execute);
            gates.forEach(Gate::awaitEntered);
            gates.forEach(Gate::open);
        }
    }

    @Test
    void refusesANullTask() {
        PoolExecutor pool = pool(kind, 1, 1, 1);

        assertThatNullPointerException().isThrownBy(() -> pool.execute(null));
        assertThatNullPointerException().isThrownBy(() -> pool.submit((Runnable) null));
        assertThatNullPointerException().isThrownBy(() -> pool.submit((Callable<?>) null));
    }

    @Test
    void removesAQueuedTaskAndNoOther() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate running = occupy(pool);
        Runnable removed = note("removed");
        pool.execute(removed);
        pool.execute(note("kept"));

        assertThat(pool.remove(removed)).isTrue();
        assertThat(pool.remove(removed)).isFalse();
        assertThat(pool.remove(running)).isFalse();
        running.open();
        finish(pool);

        assertThat(events).containsExactly("kept");
    }

    @Test
    void purgeRemovesOnlyCancelledFutures() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        occupy(pool);
        FutureTask<?> cancelled = new FutureTask<>(NOTHING, null);
        FutureTask<?> kept = new FutureTask<>(NOTHING, null);
        Stream.of(cancelled, kept, NOTHING).forEach(pool::execute);

        cancelled.cancel(false);
        pool.purge();

        assertThat(pool.getQueue()).containsExactly(kept, NOTHING);
    }
}
