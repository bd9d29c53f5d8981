package dev.pool.bench.sizing;

import static dev.pool.bench.sizing.Report.format;

import dev.pool.bench.report.Page;
import java.util.List;

/** The target over time, on a logarithmic scale, in three trials whose load changes after three seconds. */
final class Chart {
    private record Line(Load from, Load to, String colour) {}

    private static final List<Line> LINES = List.of(
            new Line(Load.LOCK, Load.REMOTE, "#2f7ed8"),
            new Line(Load.REMOTE, Load.COLLAPSES, "#d4761a"),
            new Line(Load.COLLAPSES, Load.LOCK, "#2da44e"));

    private static final int LEFT = 48;
    private static final int TOP = 56;
    private static final int BOTTOM = 296;
    private static final int SECONDS = 12;
    private static final int PER_SECOND = 55;
    private static final int RIGHT = LEFT + SECONDS * PER_SECOND;
    private static final int DOUBLINGS = 8;

    private Chart() {}

    static String draw() {
        StringBuilder svg = new StringBuilder("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 880 328\">\n");
        svg.append(Page.CHART_STYLE).append("<rect class=\"paper\" width=\"880\" height=\"328\"/>\n");
        svg.append(text("title", 12, 26, "The thread target of a cold pool whose load changes after 3 s"));
        for (int threads = 1; threads <= 1 << DOUBLINGS; threads *= 2) {
            svg.append(format("<path class=\"grid\" d=\"M%d %.0fH%d\"/>\n", LEFT, y(threads), RIGHT));
            svg.append(text("faint", 18, y(threads) + 4, Integer.toString(threads)));
        }
        for (int second = 0; second <= SECONDS; second += 3) {
            svg.append(format("<path class=\"grid\" d=\"M%d %dV%d\"/>\n", LEFT + second * PER_SECOND, TOP, BOTTOM));
            svg.append(text("faint", LEFT + second * PER_SECOND - 8, BOTTOM + 18, second + " s"));
        }
        LINES.forEach(line -> svg.append(draw(line)));
        return svg + "</svg>\n";
    }

    private static String draw(Line line) {
        double[] targets = Figures.read(Trial.change(line.from, line.to)).series(Figures.TARGETS);
        StringBuilder path = new StringBuilder(format("M%d %.0f", LEFT, y(targets[0])));
        for (int i = 1; i < targets.length; i++) {
            if (targets[i] != targets[i - 1]) {
                path.append(format("H%.0fV%.0f", LEFT + i * Trial.SAMPLE_NANOS / 1e9 * PER_SECOND, y(targets[i])));
            }
        }
        String label = Report.name(line.from) + ", then " + Report.name(line.to);
        return format("<path d=\"%sH%d\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n", path, RIGHT, line.colour)
                + text("", RIGHT + 8, y(targets[targets.length - 1]) + 4, label);
    }

    private static double y(double threads) {
        return BOTTOM - (BOTTOM - TOP) * Math.log(threads) / Math.log(1 << DOUBLINGS);
    }

    private static String text(String style, int x, double y, String text) {
        return format("<text class=\"%s\" x=\"%d\" y=\"%.0f\">%s</text>\n", style, x, y, text);
    }
}
