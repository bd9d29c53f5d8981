package dev.pool.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The hardware and the JVM, for the table's footnote. */
public final class Machine {
    private static final Path LINUX_PROCESSORS = Path.of("/proc/cpuinfo");

    private Machine() {}

    public static String describe() throws IOException {
        return String.format(
                Locale.ROOT,
                "%d cores of %s, %s, Java %s (%s)",
                Runtime.getRuntime().availableProcessors(),
                processor(),
                System.getProperty("os.name"),
                System.getProperty("java.version"),
                System.getProperty("java.vendor"));
    }

    private static String processor() throws IOException {
        List<String> facts = Files.exists(LINUX_PROCESSORS) ? Files.readAllLines(LINUX_PROCESSORS) : List.of();
        return facts.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
    }
}
