package dev.pool.core.internal.timer;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs each of the {@link Accidents} in a small JVM of its own. */
class AccidentsTest {
    @TempDir
    Path directory;

    @Test
    void alarmsAndJobsOutlastAFullHeap() throws Exception {
        run(List.of(), "-Xss1m", "full-heap");
    }

    @Test
    void aFirstUseInAFullHeapSpoilsNothing() throws Exception {
        run(List.of(), "-Xss1m", "first-use");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void alarmsAndJobsOutlastThreadsThatCannotStart() throws Exception {
        run(List.of("sh", "-c", "ulimit -v 16000000 && MALLOC_ARENA_MAX=1 exec \"$@\"", "sh"), "-Xss1g", "no-threads");
    }

    @Test
    @Tag("slow")
    void theThreadOutlivesAnAlarmThatThrowsAndEndsAfterTheLastCancel() throws Exception {
        run(List.of(), "-Xss1m", "ends");
    }

    private void run(List<String> launcher, String stack, String scenario) throws Exception {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(stack, "-Xmx24m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UseTLAB"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Accidents.class.getName(), scenario));
        Path output = directory.resolve("output");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean passed = child.waitFor(2, MINUTES) && child.exitValue() == 0;
            assertThat(passed).as(Files.readString(output)).isTrue();
        } finally {
            child.destroyForcibly();
        }
    }
}
