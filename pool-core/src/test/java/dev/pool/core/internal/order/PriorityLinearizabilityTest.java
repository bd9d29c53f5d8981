package dev.pool.core.internal.order;

import static dev.pool.core.LinearizabilityTest.call;

import dev.pool.core.LinearizabilityTest;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck holds {@link PriorityBacklog} to a sequential queue: no poll may miss a higher task that is still unsorted. */
@Tag("lincheck")
public class PriorityLinearizabilityTest {
    private static final class Ranked extends Entry {
        private final int priority;

        Ranked(int priority) {
            super(0, null);
            this.priority = priority;
        }

        @Override
        protected Object key() {
            return null;
        }

        @Override
        protected int priority() {
            return priority;
        }

        @Override
        protected Object work() {
            return this;
        }

        @Override
        public void run() {}
    }

    @Param(name = "priority", gen = IntGen.class, conf = "1:3")
    public static class Concurrent {
        private final PriorityBacklog backlog = new PriorityBacklog(100);

        @Operation
        public boolean offer(@Param(name = "priority") int priority) {
            return backlog.offer(new Ranked(priority), 0);
        }

        @Operation
        public Integer poll() {
            return backlog.poll() instanceof Entry entry ? entry.priority() : null;
        }
    }

    public static class Sequential {
        private final Queue<Integer> queue = new PriorityQueue<>(Comparator.reverseOrder());

        public boolean offer(int priority) {
            return queue.add(priority);
        }

        public Integer poll() {
            return queue.poll();
        }
    }

    @Test
    void pollsGoByPriority() {
        Class<?> type = Concurrent.class;
        ExecutionScenario urgentArrivesDuringASort = new ExecutionScenario(
                List.of(call(type, "offer", 1), call(type, "offer", 1), call(type, "offer", 1)),
                List.of(List.of(call(type, "offer", 2)), List.of(call(type, "poll"))),
                List.of(call(type, "poll")),
                null);

        new ModelCheckingOptions()
                .sequentialSpecification(Sequential.class)
                .addCustomScenario(urgentArrivesDuringASort)
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(2)
                .actorsAfter(2)
                .iterations(3 * LinearizabilityTest.DEPTH)
                .invocationsPerIteration(300)
                .check(type);
    }
}
