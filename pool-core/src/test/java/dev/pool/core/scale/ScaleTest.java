package dev.pool.core.scale;

import dev.pool.core.testing.ChildJvm;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each of the {@link ScaleScenarios} in a JVM of its own, which is small and holds nothing else. */
class ScaleTest {
    private static void run(String option, String scenario, long size) throws IOException, InterruptedException {
        ChildJvm.run(
                List.of(option, "-XX:+ExitOnOutOfMemoryError"), ScaleScenarios.class, scenario, String.valueOf(size));
    }

    @Test
    void defaultSettingsRejectAnOverloadInFlatMemoryUnder128Megabytes() throws Exception {
        run("-Xmx128m", "overload", Long.getLong("pool.overload.seconds", 2));
    }

    @Test
    void aMillionQueuedTasksDrainAndCancelInLinearTimeAndTheMemoryComesBack() throws Exception {
        run("-Xmx1g", "backlog", 1_000_000);
    }

    @Test
    void distinctKeysHoldNoMemoryOnceIdle() throws Exception {
        run("-Xmx64m", "keys", Long.getLong("pool.keys", 300_000));
    }

    @Test
    void timeoutsThatAreMetHoldNeitherMemoryNorAThread() throws Exception {
        run("-Xmx32m", "timeouts", 2_000_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void spinningNeedsASecondProcessor(int processors) throws Exception {
        run("-XX:ActiveProcessorCount=" + processors, "spinning", processors);
    }

    @Test
    @Tag("slow")
    void noOperationCostsMoreThanItsJobAtTenTimesTheSize() throws Exception {
        ChildJvm.run(List.of("-Xmx1g"), CostScenarios.class);
    }
}
