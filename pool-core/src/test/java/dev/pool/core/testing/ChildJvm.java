package dev.pool.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a program in a JVM of its own, which is small and holds nothing else, and fails unless it exits with 0. */
public final class ChildJvm {
    private ChildJvm() {}

    public static void run(List<String> options, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:MarkSweepDeadRatio=0", // Or a full collection may leave some garbage in place.
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        Path output = Files.createTempFile("child", ".log");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = child.waitFor(5, TimeUnit.MINUTES);
            String said = Files.readString(output);
            System.out.print(said);
            assertThat(ended && child.exitValue() == 0).as(said).isTrue();
        } finally {
            child.destroyForcibly();
            Files.delete(output);
        }
    }
}
