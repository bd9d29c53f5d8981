package dev.pool.core.internal.order;

import static dev.pool.core.testing.Waits.eventually;
import static dev.pool.core.testing.Waits.finish;
import static dev.pool.core.testing.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pool.core.PoolExecutor;
import dev.pool.core.TaskOptions;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import dev.pool.core.starter.Internals;
import dev.pool.core.testing.Gate;
import dev.pool.core.testing.PoolFixture;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityTest extends PoolFixture {
    private record Ranked(int rank, Runnable body) implements Runnable, Comparable<Ranked> {
        @Override
        public void run() {
            body.run();
        }

        @Override
        public int compareTo(Ranked other) {
            return Integer.compare(rank, other.rank);
        }
    }

    private record Incomparable(Runnable body) implements Runnable, Comparable<Incomparable> {
        @Override
        public void run() {
            body.run();
        }

        @Override
        public int compareTo(Incomparable other) {
            throw new AssertionError();
        }
    }

    private final PoolExecutor pool =
            build(oneThread().queueType(QueueType.PRIORITY).taskDecorator(task -> () -> task.run()));
    private final Gate gate = occupy(pool);

    private List<Object> order() {
        gate.open();
        finish(pool);
        return events;
    }

    @Test
    void higherGoesFirstAndEqualsKeepTheirOrderThroughSubmitAndDecorators() {
        int[] priorities = {0, 1, -1, 7, Integer.MAX_VALUE, Integer.MIN_VALUE};
        int[] drawn = new SplittableRandom(1)
                .ints(500, 0, priorities.length)
                .map(i -> priorities[i])
                .toArray();

        IntStream.range(0, drawn.length).forEach(id -> {
            TaskOptions options = TaskOptions.NONE.withPriority(drawn[id]);
            switch (id % 3) {
                case 0 -> pool.execute(options, note(id));
                case 1 -> pool.submit(options, () -> events.add(id));
                default -> pool.submitCompletable(options, note(id));
            }
        });

        assertThat(order())
                .isEqualTo(IntStream.range(0, drawn.length)
                        .boxed()
                        .sorted(Comparator.<Integer>comparingInt(id -> drawn[id])
                                .reversed())
                        .toList());
    }

    @Test
    void comparableTasksGoInTheirOwnOrderAndACancelledOneNotAtAll() {
        pool.execute(new Ranked(3, note("3")));
        pool.submit(new Ranked(1, note("1a")));
        pool.submit(new Ranked(0, note("cancelled"))).cancel(false);
        pool.execute(new Ranked(1, note("1b")));
        pool.execute(TaskOptions.NONE.withPriority(1), new Ranked(9, note("urgent")));

        assertThat(order()).containsExactly("urgent", "1a", "1b", "3");
    }

    @Test
    void tasksThatCannotBeComparedKeepTheirOrderAndNeverThrow() {
        pool.execute(note("plain 1"));
        pool.execute(new Ranked(2, note("ranked 2")));
        pool.execute(new Incomparable(note("odd 1")));
        pool.submit(note("plain 2"));
        pool.execute(new Incomparable(note("odd 2")));
        pool.submit(new Ranked(1, note("ranked 1")));

        assertThat(order())
                .hasSize(6)
                .containsSubsequence("plain 1", "odd 1", "plain 2", "odd 2")
                .containsSubsequence("ranked 1", "ranked 2");
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "ARRAY", "LINKED", "SYNCHRONOUS"})
    void aPriorityThatThePoolCannotHonourIsAnError(QueueType type) {
        PoolExecutor other = build(builder().queueType(type));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> other.execute(TaskOptions.NONE.withPriority(1), NOTHING))
                .withMessageContainingAll(name, "priority 1", "queue-type to priority");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Internals.of(other).checkOptions(TaskOptions.NONE.withPriority(1)));
        assertThat(other.snapshot().submitted()).isZero();
    }

    @Test
    void aTaskThatIsHandedBackCanGoToAPoolWithoutPriorities() {
        PoolExecutor ranked = build(oneThread().queueType(QueueType.PRIORITY));
        occupy(ranked);
        Future<String> future = ranked.submit(TaskOptions.NONE.withPriority(5), () -> "ran");

        ranked.shutdownNow().forEach(build(oneThread())::execute);

        assertThat(resultOf(future)).isEqualTo("ran");
    }

    /** The pool's one worker is stuck, so each poll here takes what a worker would. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void offersPollsAndCancellationsInAnyOrderAgreeWithASortedList(long seed) {
        record Queued(int priority, int rank, int id, Future<?> future) {}
        int capacity = 300;
        retune(pool, Setting.QUEUE_CAPACITY, capacity);
        SplittableRandom random = new SplittableRandom(seed);
        TreeSet<Queued> model = new TreeSet<>(Comparator.<Queued>comparingInt(task -> -task.priority)
                .thenComparingInt(Queued::rank)
                .thenComparingInt(Queued::id));

        for (int id = 0; id < 20_000; id++) {
            boolean filling = id / 2000 % 2 == 0;
            if (random.nextInt(10) < (filling ? 7 : 3)) {
                int priority = random.nextInt(-3, 4);
                boolean comparable = priority % 2 == 0;
                int rank = comparable ? random.nextInt(5) : 0;
                Supplier<Future<?>> submit = () -> pool.submit(
                        TaskOptions.NONE.withPriority(priority), comparable ? new Ranked(rank, NOTHING) : NOTHING);
                if (model.size() == capacity) {
                    assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(submit::get);
                } else {
                    model.add(new Queued(priority, rank, id, submit.get()));
                }
            } else if (random.nextInt(4) > 0 || model.isEmpty()) {
                Queued next = model.pollFirst();
                assertThat((Object) pool.getQueue().poll()).isSameAs(next == null ? null : next.future);
            } else {
                Queued any = List.copyOf(model).get(random.nextInt(model.size()));
                model.remove(any);
                any.future.cancel(false);
            }
            assertThat(pool.getQueue().size()).isEqualTo(model.size());
        }
    }

    @Test
    void anUrgentTaskOvertakesThoseThatAWorkerHasAlreadyPutInOrder() {
        pool.execute(() -> pool.execute(TaskOptions.NONE.withPriority(1), note("urgent")));
        pool.execute(note("routine"));

        gate.open();

        eventually(() -> assertThat(events).containsExactly("urgent", "routine"));
    }
}
