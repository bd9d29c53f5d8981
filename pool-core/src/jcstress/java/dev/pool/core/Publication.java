package dev.pool.core;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.pool.core.settings.RejectionPolicy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.I_Result;

/** What one thread wrote before handing over a task or a result, the next thread sees. */
public final class Publication {
    private static final PoolExecutor POOL = PoolExecutor.builder("jcstress")
            .coreSize(2)
            .keepAlive(Duration.ofMillis(50))
            .rejectionPolicy(RejectionPolicy.BLOCK)
            .build();

    private static final class Box {
        int value;

        static Box of(int value) {
            Box box = new Box();
            box.value = value;
            return box;
        }
    }

    private Publication() {}

    @JCStressTest
    @Outcome(
            id = {"-1", "1"},
            expect = ACCEPTABLE,
            desc = "Not there yet, or whole")
    @Outcome(expect = FORBIDDEN, desc = "Seen before its fields")
    @State
    public static class OfAnElement {
        private final TaskQueue<Box> queue = new TaskQueue<>(1);

        @Actor
        public void producer() {
            queue.offer(Box.of(1));
        }

        @Actor
        public void consumer(I_Result seen) {
            Box box = queue.poll();
            seen.r1 = box == null ? -1 : box.value;
        }
    }

    @JCStressTest
    @Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "Each task saw its argument, and its submitter its writes")
    @Outcome(expect = FORBIDDEN, desc = "A stale value")
    @State
    public static class OfATaskAndItsResult {
        private static int throughThePool(int value) {
            Box argument = Box.of(value);
            return POOL.submitCompletable(TaskOptions.NONE, () -> Box.of(argument.value))
                    .join()
                    .value;
        }

        @Actor
        public void first(II_Result seen) {
            seen.r1 = throughThePool(1);
        }

        @Actor
        public void second(II_Result seen) {
            seen.r2 = throughThePool(2);
        }
    }

    @JCStressTest
    @Outcome(id = "2", expect = ACCEPTABLE, desc = "The later task saw the earlier one's write")
    @Outcome(expect = FORBIDDEN, desc = "An update was lost")
    @State
    public static class AlongAKey {
        private final TaskOptions keyed = TaskOptions.NONE.withKey(new Object());
        private int count;

        @Actor
        public void first() {
            POOL.submitCompletable(keyed, () -> count++).join();
        }

        @Actor
        public void second() {
            POOL.submitCompletable(keyed, () -> count++).join();
        }

        @Arbiter
        public void total(I_Result seen) {
            seen.r1 = count;
        }
    }

    @JCStressTest
    @Outcome(
            id = {"0, 1", "1, -1"},
            expect = ACCEPTABLE,
            desc = "The result won, or the cancellation did")
    @Outcome(expect = FORBIDDEN, desc = "The future disagrees with what cancel returned")
    @State
    public static class OfACancellation {
        @Actor
        public void submitAndCancel(II_Result seen) {
            CompletableFuture<Box> future = POOL.submitCompletable(TaskOptions.NONE, () -> Box.of(1));
            seen.r1 = future.cancel(true) ? 1 : 0;
            seen.r2 = future.isCancelled() ? -1 : future.getNow(Box.of(0)).value;
        }
    }
}
