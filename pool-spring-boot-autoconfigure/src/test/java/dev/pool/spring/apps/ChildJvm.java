package dev.pool.spring.apps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JVM of its own, on the tests' classpath, with its output in a file. */
final class ChildJvm implements AutoCloseable {
    static final String CLASSPATH = System.getProperty("java.class.path");

    private final Path log;
    private final Process process;

    ChildJvm(Path folder, String classpath, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classpath));
        command.addAll(List.of(arguments));
        log = Files.createTempFile(folder, "jvm", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Waits for a line, and returns what follows {@code start} on it. */
    String awaitLine(String start) throws IOException {
        Pattern line = Pattern.compile("^" + Pattern.quote(start) + "(.*)\\R", Pattern.MULTILINE);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive() || line.matcher(output()).find());
        Matcher found = line.matcher(output());
        assertThat(found.find()).as("'%s' in:%n%s", start, output()).isTrue();
        return found.group(1);
    }

    void sendSigterm() {
        process.destroy();
    }

    int awaitExit() throws InterruptedException, IOException {
        assertThat(process.waitFor(120, SECONDS))
                .as("an exit after:%n%s", output())
                .isTrue();
        return process.exitValue();
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
