package dev.pool.bench.sizing;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one trial measured, kept in a file so that a run can be carried on later. */
final class Figures {
    static final Path FOLDER = Path.of("benchmarks", "target", "sizing");

    /** Tasks in a second. */
    static final String RATE = "rate";

    /** The mean number of tasks running in the second half. */
    static final String RUNNING = "running";

    static final String THREADS = "threads";
    static final String WAIT_MILLIS = "wait";

    /** The target, every {@link Trial#SAMPLE_NANOS}. */
    static final String TARGETS = "targets";

    private final Properties values = new Properties();

    static Path file(List<String> trial) {
        return FOLDER.resolve(String.join("_", trial) + ".properties");
    }

    static Figures read(List<String> trial) {
        Figures figures = new Figures();
        if (!Files.exists(file(trial))) {
            return figures;
        }
        try (Reader in = Files.newBufferedReader(file(trial))) {
            figures.values.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return figures;
    }

    void write(List<String> trial) throws IOException {
        Files.createDirectories(FOLDER);
        try (Writer out = Files.newBufferedWriter(file(trial))) {
            values.store(out, null);
        }
    }

    void put(String name, Object value) {
        values.setProperty(name, value.toString());
    }

    @Override
    public String toString() {
        return Stream.of(RATE, RUNNING, THREADS, WAIT_MILLIS)
                .filter(name -> !Double.isNaN(get(name)))
                .map(name -> String.format(Locale.ROOT, "%s %.1f", name, get(name)))
                .collect(Collectors.joining(", "));
    }

    /** NaN if it has not been measured. */
    double get(String name) {
        return series(name)[0];
    }

    double[] series(String name) {
        return Arrays.stream(values.getProperty(name, "NaN").split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
