package dev.pool.core.scale;

import dev.pool.core.testing.ChildJvm;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullHeapTest {
    @Test
    void countsFuturesAndTimeoutsSurviveAFullHeap() throws Exception {
        ChildJvm.run(List.of("-Xmx16m"), FullHeapScenario.class, "fifo", "2");
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(strings = {"fifo", "priority", "array", "constructor"})
    void soTheyDoOnOtherQueuesAndManyTimesOver(String kind) throws Exception {
        ChildJvm.run(List.of("-Xmx16m"), FullHeapScenario.class, kind, System.getProperty("pool.heap.rounds", "6"));
    }
}
