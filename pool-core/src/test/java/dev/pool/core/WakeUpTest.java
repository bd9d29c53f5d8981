package dev.pool.core;

import dev.pool.core.internal.queue.Parker;
import dev.pool.core.internal.queue.Spin;
import java.util.List;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Lincheck explores interleavings of the wake-up protocol. In each scenario there is enough for every thread that waits,
 * so one that sleeps for ever has lost its wake-up, and Lincheck reports the hang.
 */
@Tag("lincheck")
public class WakeUpTest {
    /** One sleep's permit. Unlike {@code LockSupport} under Lincheck, it never wakes without cause. */
    private static final class Permit implements Parker {
        private volatile boolean available;

        @Override
        public void park(long nanos) {
            while (!available) {
                Thread.onSpinWait();
            }
        }

        @Override
        public void unpark() {
            available = true;
        }
    }

    public static class Subject {
        private final TaskQueue<Integer> queue = new TaskQueue<>(2, Subject::newPermit);

        /** Lincheck instruments a class when it sees {@code new}, which {@code Permit::new} would hide. */
        private static Parker newPermit() {
            return new Permit();
        }

        @Operation
        public void put() throws InterruptedException {
            queue.put(1);
        }

        @Operation
        public void take() throws InterruptedException {
            queue.take();
        }

        @Operation
        public void remove() {
            queue.remove(1);
        }

        @Operation
        public void grow() {
            queue.setCapacity(4);
        }
    }

    private static List<Actor> calls(String names) {
        return Stream.of(names.split(" "))
                .filter(name -> !name.isEmpty())
                .map(name -> LinearizabilityTest.call(Subject.class, name))
                .toList();
    }

    @ParameterizedTest(name = "after [{0}]: {1}")
    @CsvSource({
        "'', take | put",
        "'', take | take | put put",
        "'', take take take | put put put",
        "put put, put | put | take take",
        "put put, put | put | grow",
        "put put, put | remove"
    })
    void noWakeUpIsLost(String before, String threads) {
        List<List<Actor>> parallel =
                Stream.of(threads.split("\\|")).map(WakeUpTest::calls).toList();

        new ModelCheckingOptions()
                .iterations(0)
                .invocationsPerIteration(300 * LinearizabilityTest.DEPTH)
                .addCustomScenario(new ExecutionScenario(calls(before), parallel, List.of(), null))
                // Lincheck stops the clock, so a spin would never end. As one step it simply hits or misses.
                .addGuarantee(ManagedStrategyGuaranteeKt.forClasses(Spin.class.getName())
                        .allMethods()
                        .treatAsAtomic())
                .verifier(EpsilonVerifier.class)
                // A smaller scenario would lack a put, and hang for good reason.
                .minimizeFailedScenario(false)
                .check(Subject.class);
    }
}
