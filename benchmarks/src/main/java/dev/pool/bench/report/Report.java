package dev.pool.bench.report;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Numbers;
import dev.pool.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The results as Markdown. */
public record Report(Results results) {
    private static final String PAGE = "performance.md";
    private static final String CHART = "performance.svg";

    /** Rewrites the marked parts of the page, and the chart beside it. */
    public void publish(Path docs) throws IOException {
        List<Row> rows = List.of(Row.values());
        String summary =
                "![" + Chart.TITLE + "](" + CHART + ")\n\n" + table(rows) + "\nMeasured on " + conditions() + ".\n";
        Page.replaceParts(docs.resolve(PAGE), Map.of("table", summary, "details", details()));
        Files.writeString(docs.resolve(CHART), Chart.draw(standings(rows), conditions()));
    }

    public String table(List<Row> rows) {
        return line("Workload", "Pool", "Best peer", "Its figure", "Result (range over rounds)", "Target", "Met")
                + "|---|--:|---|--:|---|---|---|\n"
                + standings(rows).stream().map(Report::line).collect(Collectors.joining());
    }

    private List<Standing> standings(List<Row> rows) {
        return rows.stream().map(row -> new Standing(row, results)).toList();
    }

    private static String line(Standing standing) {
        Row row = standing.row();
        if (!standing.isMeasured()) {
            return line(row.title, "", "", "", "not measured", target(row), "");
        }
        boolean alone = row.field == Field.NOBODY;
        DoubleSummaryStatistics spread = standing.spread();
        String range = " (" + Numbers.text(spread.getMin()) + " to " + Numbers.text(spread.getMax()) + ")";
        return line(
                row.title,
                figure(standing, row.ours),
                alone ? "" : standing.bestPeer().title,
                alone ? "" : figure(standing, standing.bestPeer()),
                "**" + result(row, standing.result()) + "**" + (spread.getCount() > 1 ? range : ""),
                target(row),
                row.target.kind() == Target.Kind.NONE ? "" : standing.isMet() ? "yes" : "**no**");
    }

    private static String figure(Standing standing, Contestant contestant) {
        return Numbers.text(standing.median(contestant)) + " "
                + standing.row().figure.unit();
    }

    private static String target(Row row) {
        if (row.target.kind() == Target.Kind.NONE) {
            return "";
        }
        return (row.figure.higherIsBetter() ? "≥ " : "≤ ") + result(row, row.target.limit());
    }

    private static String result(Row row, double value) {
        return switch (row.target.kind()) {
            case RATIO, NONE -> Numbers.text(value) + "x";
            case FIGURE -> Numbers.text(value) + " " + row.figure.unit();
            case EXCESS -> (value < 0 ? "" : "+") + Numbers.text(value) + " " + row.figure.unit();
        };
    }

    private String details() {
        return Arrays.stream(Workload.values())
                .filter(workload -> !results.contestants(workload).isEmpty())
                .map(this::details)
                .collect(Collectors.joining("\n"));
    }

    private String details(Workload workload) {
        List<Contestant> contestants = results.contestants(workload);
        Set<String> headings =
                results.rounds(workload, contestants.get(0)).get(0).values().keySet();
        StringBuilder text = new StringBuilder("### " + workload.title + "\n\n")
                .append(line("Contestant", "Rounds", String.join(" | ", headings)))
                .append("|---|" + "--:|".repeat(headings.size() + 1) + "\n");
        for (Contestant contestant : contestants) {
            String medians = headings.stream()
                    .map(heading -> Numbers.median(Arrays.stream(results.values(workload, contestant, heading))))
                    .map(Numbers::text)
                    .collect(Collectors.joining(" | "));
            text.append(line(
                    contestant.title,
                    Integer.toString(results.rounds(workload, contestant).size()),
                    medians));
        }
        return text.toString();
    }

    /** Results that were kept from another machine or JVM show here. */
    private String conditions() {
        return Arrays.stream(Workload.values())
                .flatMap(workload ->
                        results.contestants(workload).stream().map(each -> results.conditions(workload, each)))
                .distinct()
                .collect(Collectors.joining(" and on "));
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
