package dev.pool.core.internal.engine;

import static dev.pool.core.testing.Waits.awaitCollected;
import static dev.pool.core.testing.Waits.awaitParked;
import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.pool.core.PoolExecutor;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(PoolFixture.Kind.class)
class WorkerLifeTest extends PoolFixture {
    @Parameter
    Kind kind;

    private static void awaitSize(PoolExecutor pool, int size) {
        eventually(() -> assertThat(pool.getPoolSize()).isEqualTo(size));
    }

    private List<Gate> occupyAll(PoolExecutor pool) {
        return Stream.generate(() -> occupy(pool))
                .limit(pool.getMaximumPoolSize())
                .toList();
    }

    @Test
    void prestartsUpToTheCoreSize() {
        PoolExecutor pool = pool(kind, 3, 5, 1);

        assertThat(pool.prestartCoreThread()).isTrue();
        assertThat(pool.prestartAllCoreThreads()).isEqualTo(2);
        assertThat(pool.prestartCoreThread()).isFalse();
        assertThat(pool.getPoolSize()).isEqualTo(3);
        assertThat(pool.getActiveCount()).isZero();
    }

    @Test
    void threadsAboveTheCoreRetireAndCoreThreadsOnlyIfAllowed() {
        PoolExecutor pool = pool(kind, 1, 3, new SynchronousQueue<>());
        occupyAll(pool).forEach(Gate::open);

        pool.setKeepAliveTime(1, MILLISECONDS);
        awaitSize(pool, 1);
        pool.allowCoreThreadTimeOut(true);
        awaitSize(pool, 0);

        assertThat(pool.getLargestPoolSize()).isEqualTo(3);
        eventually(() -> assertThat(pool.getCompletedTaskCount()).isEqualTo(3));
    }

    @Test
    void aTrickleOfTasksLetsSurplusThreadsRetire() {
        PoolExecutor pool = pool(kind, 8, 8, 10);
        pool.prestartAllCoreThreads();
        pool.setKeepAliveTime(200, MILLISECONDS);
        pool.setCorePoolSize(1);

        eventually(() -> {
            resultOf(pool.submit(NOTHING));
            assertThat(pool.getPoolSize()).isLessThanOrEqualTo(2);
        });
    }

    @Test
    void aLoweredMaximumRetiresThreadsWithoutInterruptingTheirTasks() {
        PoolExecutor pool = pool(kind, 1, 3, new SynchronousQueue<>());
        List<Gate> gates = occupyAll(pool);

        pool.setMaximumPoolSize(1);
        assertThat(pool.getPoolSize()).isEqualTo(3);
        gates.forEach(Gate::open);

        awaitSize(pool, 1);
        assertThat(gates).noneMatch(Gate::wasInterrupted);
    }

    @Test
    void aRaisedCoreSizeStartsAThreadForEachWaitingTask() {
        PoolExecutor pool = pool(kind, 1, 8, 10);
        occupy(pool);
        List<Gate> waiting = List.of(gate(), gate());
        waiting.forEach(pool::execute);

        pool.setCorePoolSize(8);

        waiting.forEach(Gate::awaitEntered);
        assertThat(pool.getPoolSize()).isBetween(3, 4);
    }

    @Test
    void aThreadThatItsTaskKillsIsReplaced() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Thread first = resultOf(pool.submit(Thread::currentThread));

        pool.execute(this::explode);

        assertThat(resultOf(pool.submit(Thread::currentThread))).isNotSameAs(first);
        eventually(() -> assertThat(uncaught).containsExactly(boom));
        assertThat(pool.getPoolSize()).isOne();
    }

    @Test
    void anInterruptThatATaskLeavesBehindDoesNotReachTheNext() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Gate gate = occupy(pool);
        pool.execute(() -> Thread.currentThread().interrupt());
        Future<Boolean> next = pool.submit(Thread::interrupted);

        gate.open();

        assertThat(resultOf(next)).isFalse();
    }

    @Test
    void anIdleThreadSurvivesAStrayInterrupt() {
        PoolExecutor pool = pool(kind, 1, 1, 10);
        Thread worker = resultOf(pool.submit(Thread::currentThread));
        awaitParked(worker);

        worker.interrupt();

        assertThat(resultOf(pool.submit(Thread::currentThread))).isSameAs(worker);
    }

    @Test
    void anIdleThreadKeepsNeitherItsFirstTaskNorItsLast() {
        PoolExecutor pool = pool(kind, 1, 1, 10);

        WeakReference<Object> first = submitHolding(pool::submit);
        WeakReference<Object> last = submitHolding(pool::execute);

        awaitCollected(first);
        awaitCollected(last);
        assertThat(pool.getPoolSize()).isOne();
    }

    @Test
    void settersTakeEffect() {
        PoolExecutor pool = pool(kind, 1, 1, 1);
        RejectedExecutionHandler handler = (task, from) -> events.add(task);

        pool.setThreadFactory(body -> new Thread(body, "replaced"));
        pool.setRejectedExecutionHandler(handler);
        pool.setMaximumPoolSize(3);
        pool.setCorePoolSize(2);
        pool.setKeepAliveTime(2, SECONDS);

        assertThat(occupy(pool).thread().getName()).isEqualTo("replaced");
        assertThat(pool.getRejectedExecutionHandler()).isSameAs(handler);
        assertThat(List.of(pool.getCorePoolSize(), pool.getMaximumPoolSize())).containsExactly(2, 3);
        assertThat(pool.getKeepAliveTime(MILLISECONDS)).isEqualTo(2000);
    }

    @Test
    void aSetterThatRefusesChangesNothing() {
        PoolExecutor pool = pool(kind, 2, 4, 1);
        pool.allowCoreThreadTimeOut(true);
        PoolSettings before = pool.settings();

        assertThatIllegalArgumentException().isThrownBy(() -> pool.setCorePoolSize(-1));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setCorePoolSize(5));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setMaximumPoolSize(1));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setKeepAliveTime(-1, SECONDS));
        assertThatIllegalArgumentException().isThrownBy(() -> pool.setKeepAliveTime(0, SECONDS));
        assertThatNullPointerException().isThrownBy(() -> pool.setThreadFactory(null));
        assertThatNullPointerException().isThrownBy(() -> pool.setRejectedExecutionHandler(null));

        assertThat(pool.settings()).isEqualTo(before);
    }
}
