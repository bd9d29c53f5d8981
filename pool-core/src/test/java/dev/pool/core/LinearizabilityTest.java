package dev.pool.core;

import dev.pool.core.internal.queue.Chunk;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck explores interleavings of {@link TaskQueue}'s operations, and holds each result to a sequential queue. */
@Tag("lincheck")
public class LinearizabilityTest {
    public static final int DEPTH = Integer.getInteger("pool.lincheck.depth", 1);
    private static final int CAPACITY = 2;

    @Param(name = "small", gen = IntGen.class, conf = "1:3")
    public static class Concurrent {
        final TaskQueue<Integer> queue = new TaskQueue<>(CAPACITY);

        @Operation
        public boolean offer(@Param(name = "small") int element) {
            return queue.offer(element);
        }

        @Operation
        public Integer poll() {
            return queue.poll();
        }

        @Operation
        public Integer peek() {
            return queue.peek();
        }

        @Operation
        public boolean remove(@Param(name = "small") int element) {
            return queue.remove(element);
        }

        @Operation
        public int size() {
            return queue.size();
        }

        @Operation
        public int remainingCapacity() {
            return queue.remainingCapacity();
        }

        @Operation
        public void setCapacity(@Param(name = "small") int capacity) {
            queue.setCapacity(capacity);
        }
    }

    /** Starts one slot before the end of the first chunk. */
    public static class AcrossChunks extends Concurrent {
        public AcrossChunks() {
            for (int i = 1; i < Chunk.SIZE; i++) {
                queue.offer(0);
                queue.poll();
            }
        }
    }

    public static class Sequential {
        private final Queue<Integer> queue = new ArrayDeque<>();
        private int capacity = CAPACITY;

        public boolean offer(int element) {
            return queue.size() < capacity && queue.add(element);
        }

        public Integer poll() {
            return queue.poll();
        }

        public Integer peek() {
            return queue.peek();
        }

        public boolean remove(int element) {
            return queue.remove(element);
        }

        public int size() {
            return queue.size();
        }

        public int remainingCapacity() {
            return Math.max(0, capacity - queue.size());
        }

        public void setCapacity(int capacity) {
            this.capacity = capacity;
        }
    }

    public static Actor call(Class<?> subject, String method, Object... arguments) {
        Method found = Stream.of(subject.getMethods())
                .filter(candidate -> candidate.getName().equals(method))
                .findAny()
                .orElseThrow();
        return new Actor(found, List.of(arguments));
    }

    private static ModelCheckingOptions options(int scenarios) {
        return new ModelCheckingOptions()
                .sequentialSpecification(Sequential.class)

                // A scan of one chunk is no livelock.
                .loopBound(4 * Chunk.SIZE)
                .threads(2)
                .actorsPerThread(3)
                .actorsBefore(1)
                .actorsAfter(2)
                .iterations(scenarios * DEPTH)
                .invocationsPerIteration(DEPTH == 1 ? 100 : 1000);
    }

    @Test
    void randomScenariosAreLinearizable() {
        options(10).check(Concurrent.class);
    }

    @Test
    void soAreThoseThatCrossIntoANewChunk() {
        options(4).check(AcrossChunks.class);
    }

    @Test
    void anOfferCannotSlipPastAShrink() {
        Class<?> type = Concurrent.class;
        List<Actor> shrinks = List.of(call(type, "setCapacity", 1), call(type, "size"));
        List<Actor> offers = List.of(call(type, "offer", 2));

        options(0)
                .addCustomScenario(new ExecutionScenario(
                        List.of(call(type, "offer", 1)), List.of(shrinks, offers), List.of(), null))
                .check(type);
    }
}
