package dev.pool.core;

import static dev.pool.core.testing.Waits.blocked;
import static dev.pool.core.testing.Waits.failureOf;
import static dev.pool.core.testing.Waits.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.testing.QueueTestSuiteBuilder;
import com.google.common.collect.testing.TestStringQueueGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import dev.pool.core.internal.queue.Chunk;
import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.Waiters;
import dev.pool.core.testing.Waits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TaskQueueTest {
    /** The second queue's elements lie across the end of a chunk, with a hole after each. */
    @TestFactory
    Stream<DynamicNode> keepsTheQueueContract() {
        return Stream.of(guavaSuite("fresh", 0, false), guavaSuite("worn", Chunk.SIZE - 2, true));
    }

    private static DynamicNode guavaSuite(String name, int passed, boolean holes) {
        TestStringQueueGenerator generator = new TestStringQueueGenerator() {
            @Override
            protected Queue<String> create(String[] elements) {
                TaskQueue<String> queue = new TaskQueue<>(100);
                for (int i = 0; i < passed; i++) {
                    queue.add("passed");
                    queue.remove();
                }
                for (String element : elements) {
                    queue.add(element);
                    if (holes) {
                        queue.add("hole");
                        queue.remove("hole");
                    }
                }
                return queue;
            }
        };
        return dynamic(QueueTestSuiteBuilder.using(generator)
                .named(name)
                .withFeatures(
                        CollectionFeature.GENERAL_PURPOSE,
                        CollectionFeature.KNOWN_ORDER,
                        CollectionFeature.ALLOWS_NULL_QUERIES,
                        CollectionSize.ANY)
                .createTestSuite());
    }

    private static DynamicNode dynamic(junit.framework.Test test) {
        return test instanceof TestSuite suite
                ? dynamicContainer(
                        suite.getName(),
                        Collections.list(suite.tests()).stream().map(TaskQueueTest::dynamic))
                : dynamicTest(test.toString(), ((TestCase) test)::runBare);
    }

    @Test
    void refusesACapacityBelowOne() {
        assertThatIllegalArgumentException().isThrownBy(() -> new TaskQueue<>(0));
        assertThatIllegalArgumentException().isThrownBy(() -> new TaskQueue<>(1).setCapacity(0));
    }

    @Test
    void shrinkingDropsNothingAndAdmitsNothingUntilTheBacklogIsUnderTheLimit() {
        TaskQueue<Integer> queue = new TaskQueue<>(3);
        queue.addAll(List.of(1, 2, 3));

        queue.setCapacity(2);

        assertThat(List.of(queue.getCapacity(), queue.size(), queue.remainingCapacity()))
                .containsExactly(2, 3, 0);
        assertThat(queue.poll()).isOne();
        assertThat(queue.offer(4)).isFalse();
        assertThat(queue.poll()).isEqualTo(2);
        assertThat(queue.offer(4)).isTrue();
        assertThat(queue).containsExactly(3, 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"poll", "remove", "iterator", "drain", "grow"})
    void everyWayOfMakingRoomWakesAProducer(String way) {
        TaskQueue<String> queue = new TaskQueue<>(1);
        queue.add("first");
        Future<Boolean> producer = blocked(() -> queue.offer("second", 1, HOURS));

        switch (way) {
            case "poll" -> queue.poll();
            case "remove" -> queue.remove("first");
            case "iterator" -> queue.removeIf("first"::equals);
            case "drain" -> queue.drainTo(new ArrayList<>());
            default -> queue.setCapacity(2);
        }

        assertThat(resultOf(producer)).isTrue();
    }

    @Test
    void theNewestSettledConsumerIsWokenFirst() {
        TaskQueue<String> queue = new TaskQueue<>(1);
        Future<String> older = blocked(queue::take);
        Future<String> newer = blocked(queue::take);
        long asleepBy = System.nanoTime();
        Waits.eventually(() -> assertThat(System.nanoTime() - asleepBy).isGreaterThan(Waiters.SETTLED_NANOS));

        queue.add("first");
        assertThat(resultOf(newer)).isEqualTo("first");
        queue.add("second");
        assertThat(resultOf(older)).isEqualTo("second");
    }

    /** A thread has one permit, and a lock that it sleeps on during its last look uses that up. */
    @Test
    void aWakeUpThatArrivesDuringASleepersLastLookIsNotLost() {
        AtomicReference<Waiters> waiters = new AtomicReference<>();
        BooleanSupplier look = () -> {
            waiters.get().signal();
            LockSupport.parkNanos(1);
            return false;
        };
        waiters.set(Waiters.producers(look, Parker::ofCurrentThread));

        assertTimeoutPreemptively(Waits.LIMIT, () -> waiters.get().await(() -> "found", Waiters.FOREVER));
    }

    @Test
    void waitsTimeOutAndCanBeInterrupted() throws InterruptedException {
        TaskQueue<String> queue = new TaskQueue<>(1);
        AtomicReference<Thread> thread = new AtomicReference<>();
        Future<String> consumer = blocked(() -> {
            thread.set(Thread.currentThread());
            return queue.take();
        });

        thread.get().interrupt();

        assertThat(failureOf(consumer)).isInstanceOf(InterruptedException.class);
        assertThat(queue.poll(1, MILLISECONDS)).isNull();
        queue.put("fills it");
        assertThat(queue.offer("late", 1, MILLISECONDS)).isFalse();
    }

    @Test
    void drainsInOrderAndNotIntoItself() {
        TaskQueue<Integer> queue = new TaskQueue<>(Integer.MAX_VALUE);
        queue.addAll(List.of(1, 2, 3));
        List<Integer> sink = new ArrayList<>();

        assertThat(queue.drainTo(sink, 2)).isEqualTo(2);

        assertThat(sink).containsExactly(1, 2);
        assertThatIllegalArgumentException().isThrownBy(() -> queue.drainTo(queue));
    }

    /** Long runs of each operation fill, hollow out and unlink whole chunks, under an iterator that is left behind. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void agreesWithAListAcrossManyChunks(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        TaskQueue<Integer> queue = new TaskQueue<>(2000);
        List<Integer> model = new ArrayList<>();
        int next = 0;
        for (int step = 0; step < 200; step++) {
            Iterator<Integer> early = queue.iterator();
            int length = random.nextInt(3 * Chunk.SIZE);
            int from = next - random.nextInt(1500);
            switch (random.nextInt(5)) {
                case 0 ->
                    IntStream.range(0, length)
                            .forEach(i -> assertEquals(model.isEmpty() ? null : model.remove(0), queue.poll()));
                case 1 -> {
                    Predicate<Integer> inRun = id -> id >= from && id < from + length;
                    assertEquals(model.removeIf(inRun), queue.removeIf(inRun));
                }
                case 2 -> queue.setCapacity(1 + random.nextInt(3000));
                default -> {
                    for (int i = 0; i < length; i++, next++) {
                        assertEquals(model.size() < queue.getCapacity() && model.add(next), queue.offer(next));
                    }
                }
            }
            List<Integer> walked = new ArrayList<>();
            early.forEachRemaining(walked::add);
            assertEquals(List.copyOf(new TreeSet<>(walked)), walked);
            assertEquals(model, new ArrayList<>(queue));
            assertEquals(model.size(), queue.size());
        }
    }

    @Test
    void handsEachElementOverOnceAndInEachProducersOrder() {
        TaskQueue<Integer> queue = new TaskQueue<>(300);
        int each = 30_000;
        AtomicIntegerArray taken = new AtomicIntegerArray(3 * each);
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> all = new ArrayList<>();
        for (int pair = 0; pair < 3; pair++) {
            int first = pair * each;
            all.add(threads.submit(() -> {
                for (int id = first; id < first + each; id++) {
                    queue.put(id);
                }
                return null;
            }));
            all.add(threads.submit(() -> {
                int[] last = {-1, -1, -1};
                for (int i = 0; i < each; i++) {
                    int id = queue.take();
                    assertTrue(id > last[id / each] && taken.incrementAndGet(id) == 1);
                    last[id / each] = id;
                }
                return null;
            }));
        }

        try {
            all.forEach(Waits::resultOf);
        } finally {
            threads.shutdownNow();
        }

        assertThat(queue).isEmpty();
        assertThat(queue.remainingCapacity()).isEqualTo(300);
    }
}
