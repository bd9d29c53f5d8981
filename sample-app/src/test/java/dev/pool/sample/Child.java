package dev.pool.sample;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** A server in a process of its own, on a port that it chooses and logs. */
final class Child implements AutoCloseable {
    private final Process process;
    private final Path log;

    Child(Path log, String... command) throws IOException {
        this.log = log;
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Waits for the log line in which {@code announcement} finds the port. */
    Http awaitPort(String announcement) {
        Pattern pattern = Pattern.compile(announcement);
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> {
                            if (!process.isAlive()) {
                                throw new AssertionError("The process has ended:\n" + log());
                            }
                            return pattern.matcher(log()).results().findFirst();
                        },
                        Optional::isPresent)
                .map(port -> new Http(Integer.parseInt(port.group(1))))
                .orElseThrow();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
