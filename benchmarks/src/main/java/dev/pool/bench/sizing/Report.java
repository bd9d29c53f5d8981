package dev.pool.bench.sizing;

import dev.pool.bench.Machine;
import dev.pool.bench.report.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of docs/sizing.md. Each score is a throughput over that of the load's best fixed size. */
final class Report {
    private static final double COLD_GOAL = 0.9;
    private static final double CHANGE_GOAL = 0.85;

    private Report() {}

    static void publish(Path docs) throws IOException {
        Page.replaceParts(docs.resolve("sizing.md"), parts());
        Files.writeString(docs.resolve("sizing.svg"), Chart.draw());
    }

    static Map<String, String> parts() throws IOException {
        return new TreeMap<>(Map.of("compared", compared(), "cold", cold(), "changes", changes(), "others", others()));
    }

    private static String compared() throws IOException {
        List<String> entrants = Stream.of(
                        List.of(Entrant.ADAPTIVE, Entrant.ADAPTIVE_VIRTUAL), Plan.RIVALS, Plan.COMMON_SIZES)
                .flatMap(List::stream)
                .toList();
        StringBuilder table = new StringBuilder(
                head("Task", entrants.stream().map(Report::title).toList()));
        for (Load load : Load.COMPARED) {
            table.append(line(load.title, entrants, entrant -> format("%.2f", score(load, entrant))));
        }
        table.append(line("**Worst load**", entrants, entrant -> format("**%.2f**", worst(entrant))));
        table.append(line(
                "**Geometric mean, over stock Boot's**",
                entrants,
                entrant -> format("**%.2fx**", mean(entrant) / mean(Entrant.STOCK))));
        return table + "\nMeasured on " + Machine.describe() + ".\n";
    }

    private static String cold() {
        StringBuilder table = new StringBuilder(
                head("Task", List.of("Best fixed size", "Its tasks a second", "Adaptive", "Tasks running")));
        for (Load load : Load.values()) {
            String best = best(load);
            table.append(line(
                    load.title,
                    List.of(
                            best.equals(Entrant.STOCK) ? "8" : best,
                            format("%,.0f", rate(load, best)),
                            judged(score(load, Entrant.ADAPTIVE), COLD_GOAL),
                            format("%.1f", steady(load, Entrant.ADAPTIVE).get(Figures.RUNNING)))));
        }
        return table.toString();
    }

    private static String changes() {
        StringBuilder table = new StringBuilder(
                head("From, to", Load.CHANGING.stream().map(Report::name).toList()));
        for (Load from : Load.CHANGING) {
            table.append(line(
                    name(from),
                    Load.CHANGING,
                    to -> to == from ? "" : judged(score(Trial.change(from, to), to), CHANGE_GOAL)));
        }
        return table.toString();
    }

    private static String others() {
        List<String> lines = new ArrayList<>();
        for (Load load : Plan.SHARED) {
            List<String> trial = Trial.twoPools(load);
            lines.add(format(
                    "Two adaptive pools on the load \"%s\" together reach %s, with %.1f tasks running.",
                    name(load),
                    judged(score(trial, load), COLD_GOAL),
                    Figures.read(trial).get(Figures.RUNNING)));
        }
        lines.add(format(
                "On PostgreSQL an unrelated query waits %.1f ms for a connection beside the adaptive pool, and %.1f ms"
                        + " beside 64 fixed threads.",
                steady(Load.POSTGRES, Entrant.ADAPTIVE).get(Figures.WAIT_MILLIS),
                steady(Load.POSTGRES, "64").get(Figures.WAIT_MILLIS)));
        Figures paced = Figures.read(Trial.paced());
        lines.add(format(
                "Random arrivals of 20 ms tasks that keep %d threads busy wait %.1f ms at p99, on %.1f threads.",
                Trial.PACED_THREADS, paced.get(Figures.WAIT_MILLIS), paced.get(Figures.THREADS)));
        return lines.stream().map(line -> "- " + line + "\n").collect(Collectors.joining());
    }

    private static Figures steady(Load load, String entrant) {
        return Figures.read(Trial.steady(load, entrant));
    }

    private static double rate(Load load, String entrant) {
        return steady(load, entrant).get(Figures.RATE);
    }

    private static String best(Load load) {
        return Plan.fixed(load).stream()
                .min(Comparator.comparingDouble(entrant -> -rate(load, entrant))) // NaN sorts last.
                .orElseThrow();
    }

    private static double score(Load load, String entrant) {
        return score(Trial.steady(load, entrant), load);
    }

    private static double score(List<String> trial, Load load) {
        return Figures.read(trial).get(Figures.RATE) / rate(load, best(load));
    }

    private static double worst(String entrant) {
        return Load.COMPARED.stream()
                .mapToDouble(load -> score(load, entrant))
                .min()
                .orElseThrow();
    }

    private static double mean(String entrant) {
        return Math.exp(
                Load.COMPARED.stream().collect(Collectors.averagingDouble(load -> Math.log(score(load, entrant)))));
    }

    private static String judged(double score, double goal) {
        return format(score < goal ? "**%.2f, missed**" : "%.2f", score);
    }

    static String name(Load load) {
        return load.name().toLowerCase(Locale.ROOT);
    }

    private static String title(String entrant) {
        return switch (entrant) {
            case Entrant.ADAPTIVE -> "Adaptive";
            case Entrant.ADAPTIVE_VIRTUAL -> "Adaptive, virtual";
            case Entrant.STOCK -> "Stock Boot (8)";
            case Entrant.VIRTUAL -> "Unlimited virtual";
            case Entrant.VEGAS -> "Netflix Vegas";
            case Entrant.GRADIENT -> "Netflix Gradient2";
            default -> entrant + " fixed";
        };
    }

    private static String head(String first, List<String> columns) {
        return line(first, columns) + "|---|" + "--:|".repeat(columns.size()) + "\n";
    }

    private static <T> String line(String first, List<T> columns, Function<T, String> cell) {
        return line(first, columns.stream().map(cell).toList());
    }

    private static String line(String first, List<String> cells) {
        return "| " + first + " | " + String.join(" | ", cells) + " |\n";
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values).replaceAll("NaNx?", "not measured");
    }
}
