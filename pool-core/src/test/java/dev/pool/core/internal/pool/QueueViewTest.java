package dev.pool.core.internal.pool;

import static dev.pool.core.stats.Outcome.ABANDONED;
import static dev.pool.core.stats.Outcome.CANCELLED;
import static dev.pool.core.stats.Outcome.REJECTED;
import static dev.pool.core.stats.Outcome.SUCCEEDED;
import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
        value = QueueType.class,
        names = {"FIFO", "PRIORITY", "ARRAY", "LINKED"})
class QueueViewTest extends PoolFixture {
    @Parameter
    QueueType type;

    private PoolExecutor pool;
    private BlockingQueue<Runnable> view;

    @BeforeEach
    void threeSlots() {
        pool = build(oneThread().queueType(type).queueCapacity(3));
        view = pool.getQueue();
    }

    @Test
    void isLiveAndShowsUsersOwnTasks() {
        occupy(pool);
        Runnable named = note("named");

        pool.execute(NOTHING);
        pool.execute(TaskOptions.named("name"), named);
        Runnable future = (Runnable) pool.submit(NOTHING);

        assertThat(view.stream()).containsExactly(NOTHING, named, future);
        assertThat(view.peek()).isSameAs(NOTHING);
        assertThat(view.contains(named)).isTrue();
        assertThat(List.of(view.size(), view.remainingCapacity())).containsExactly(3, 0);
    }

    @Test
    void aTaskOfferedToAPoolWithNoThreadGetsRun() {
        assertThat(view.offer(note("ran"))).isTrue();

        assertOutcomes(pool, Map.of(SUCCEEDED, 1));
        assertThat(events).containsExactly("ran");
    }

    @Test
    void offerFailsAndPutWaitsWhileItIsFull() throws InterruptedException {
        Gate gate = occupy(pool);
        view.addAll(List.of(NOTHING, NOTHING, NOTHING));

        assertThat(view.offer(NOTHING)).isFalse();
        assertThat(view.offer(NOTHING, 1, MILLISECONDS)).isFalse();
        blocked(() -> {
            view.put(NOTHING);
            return null;
        });
        gate.open();

        assertOutcomes(pool, Map.of(REJECTED, 2, SUCCEEDED, 5));
    }

    @Test
    void takesNothingAfterShutdown() {
        pool.shutdown();

        assertThat(view.offer(NOTHING)).isFalse();
        assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> view.put(NOTHING));
    }

    @Test
    void whatIsTakenIsAbandonedToTheTaker() throws InterruptedException {
        occupy(pool);
        assertThat(view.poll(1, MILLISECONDS)).isNull();
        Future<Runnable> taker = blocked(view::take);
        pool.execute(NOTHING);
        assertThat(resultOf(taker)).isSameAs(NOTHING);
        Future<String> future = pool.submit(() -> "ran");
        List<Runnable> drained = new ArrayList<>();

        assertThat(view.drainTo(drained)).isOne();

        assertThat(future).isNotDone();
        drained.forEach(Runnable::run);
        assertThat(resultOf(future)).isEqualTo("ran");
        assertOutcomes(pool, Map.of(ABANDONED, 2));
    }

    @Test
    void whatIsRemovedIsCancelled() {
        occupy(pool);
        List<Future<?>> futures = List.of(pool.submit(NOTHING), pool.submit(NOTHING), pool.submit(NOTHING));

        assertThat(view.remove((Runnable) futures.get(1))).isTrue();
        assertThat(view.removeIf(futures.get(2)::equals)).isTrue();
        assertThat(view).containsExactly((Runnable) futures.get(0));
        view.clear();

        assertThat(futures).allMatch(Future::isCancelled);
        assertOutcomes(pool, Map.of(CANCELLED, 3));
    }

    @Test
    void putStartsAThreadForAPoolWithNoQueue() throws InterruptedException {
        PoolExecutor pool = build(oneThread().queueCapacity(0));
        Gate task = gate();

        pool.getQueue().put(task);

        task.awaitEntered();
    }

    @Test
    void aThreadThatWaitsToTakeATaskDoesNotKeepThePoolFromTerminating() {
        PoolExecutor pool = build(oneThread());
        Future<Runnable> taker = blocked(() -> pool.getQueue().poll(2, TimeUnit.MINUTES));

        finish(pool);

        assertThat(taker).isNotDone();
    }
}
