package dev.pool.core.scale;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each of the {@link ScaleScenarios} in a JVM of its own, which is small and holds nothing else. */
class ScaleTest {
    @TempDir
    Path directory;

    private void run(String option, String scenario, long size) throws IOException, InterruptedException {
        Path output = directory.resolve("output");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        option,
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepDeadRatio=0", // Or a full collection may leave some garbage in place.
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ScaleScenarios.class.getName(),
                        scenario,
                        String.valueOf(size))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = child.waitFor(5, MINUTES);
            String said = Files.readString(output);
            System.out.print(said);
            assertThat(ended && child.exitValue() == 0).as(said).isTrue();
        } finally {
            child.destroyForcibly();
        }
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
}
