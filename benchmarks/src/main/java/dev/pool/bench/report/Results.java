package dev.pool.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Ids;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The raw figures, as {@code <workload>/<contestant>/<round>.tsv}, beside a note of how they were taken. */
public record Results(Path directory) {
    private static final String CONDITIONS = "conditions.txt";

    public static void write(Path file, Sample sample) throws IOException {
        Files.write(
                file,
                sample.values().entrySet().stream()
                        .map(entry -> entry.getKey() + "\t" + entry.getValue())
                        .toList(),
                UTF_8);
    }

    /** Forgets the contestant's earlier rounds at this workload. */
    public void begin(Workload workload, Contestant contestant, String conditions) throws IOException {
        Path home = Files.createDirectories(home(workload, contestant));
        try (Stream<Path> files = Files.list(home)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.writeString(home.resolve(CONDITIONS), conditions);
    }

    public Path file(Workload workload, Contestant contestant, int round) {
        return home(workload, contestant).resolve(round + ".tsv");
    }

    /** The rounds in order, up to the first that is missing. */
    public List<Sample> rounds(Workload workload, Contestant contestant) {
        return IntStream.iterate(1, round -> round + 1)
                .mapToObj(round -> file(workload, contestant, round))
                .takeWhile(Files::exists)
                .map(Results::sample)
                .toList();
    }

    double[] values(Workload workload, Contestant contestant, String heading) {
        return rounds(workload, contestant).stream()
                .map(sample -> sample.values().get(heading))
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
    }

    List<Contestant> contestants(Workload workload) {
        return Arrays.stream(Contestant.values())
                .filter(contestant -> Files.exists(file(workload, contestant, 1)))
                .toList();
    }

    String conditions(Workload workload, Contestant contestant) {
        return String.join(" ", lines(home(workload, contestant).resolve(CONDITIONS)));
    }

    private Path home(Workload workload, Contestant contestant) {
        return directory.resolve(Ids.of(workload)).resolve(Ids.of(contestant));
    }

    private static Sample sample(Path file) {
        Sample sample = new Sample();
        for (String line : lines(file)) {
            int tab = line.indexOf('\t');
            sample.values().put(line.substring(0, tab), Double.parseDouble(line.substring(tab + 1)));
        }
        return sample;
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
