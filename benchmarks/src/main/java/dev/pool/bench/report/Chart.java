package dev.pool.bench.report;

import dev.pool.bench.measure.Numbers;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The throughput rows as bars that grow from 1x, on a logarithmic scale, in light and in dark. */
final class Chart {
    static final String TITLE = "Pool's throughput as a multiple of its best peer's";

    private static final String LEGEND =
            "Bar: the median, orange if under target. Thin line: the range over rounds. Upright mark: the target.";
    private static final int WIDTH = 880;
    private static final int LEFT = 340;
    private static final int RIGHT = WIDTH - 80;
    private static final int TOP = 72;
    private static final int ROW_HEIGHT = 38;

    private final StringBuilder svg = new StringBuilder();
    private final int lowestPower;
    private final int highestPower;

    private Chart(List<Standing> bars) {
        DoubleSummaryStatistics extent = bars.stream()
                .flatMapToDouble(bar -> DoubleStream.of(
                        bar.spread().getMin(),
                        bar.spread().getMax(),
                        bar.row().target.limit()))
                .map(Chart::log2)
                .summaryStatistics();
        lowestPower = (int) Math.floor(Math.min(-1, extent.getMin()));
        highestPower = (int) Math.ceil(Math.max(1, extent.getMax()));
    }

    static String draw(List<Standing> standings, String conditions) {
        List<Standing> bars = standings.stream()
                .filter(each ->
                        each.row().figure.higherIsBetter() && each.row().target.kind() == Target.Kind.RATIO)
                .filter(Standing::isMeasured)
                .toList();
        return new Chart(bars).render(bars, conditions);
    }

    private String render(List<Standing> bars, String conditions) {
        int bottom = TOP + bars.size() * ROW_HEIGHT;
        svg.append("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 " + WIDTH + " " + (bottom + 52) + "\">\n");
        svg.append(Page.CHART_STYLE).append("<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n");
        text("title", "start", 16, 28, TITLE);
        text("faint", "start", 16, 48, LEGEND);
        for (int power = lowestPower; power <= highestPower; power++) {
            double ratio = Math.pow(2, power);
            line("grid", x(ratio), TOP - 6, x(ratio), bottom);
            text("faint", "middle", x(ratio), bottom + 16, Numbers.text(ratio) + "x");
        }
        for (int i = 0; i < bars.size(); i++) {
            bar(bars.get(i), TOP + i * ROW_HEIGHT + ROW_HEIGHT / 2);
        }
        text("faint", "start", 16, bottom + 40, conditions);
        return svg.append("</svg>\n").toString();
    }

    private void bar(Standing standing, int y) {
        double end = x(standing.result());
        double target = x(standing.row().target.limit());
        text("label", "end", LEFT - 14, y - 2, standing.row().title.replace("`", ""));
        text("faint", "end", LEFT - 14, y + 12, "against " + standing.bestPeer().title);
        svg.append(String.format(
                Locale.ROOT,
                "<rect class=\"%s\" x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"16\"/>\n",
                standing.isMet() ? "met" : "missed",
                Math.min(end, x(1)),
                y - 8,
                Math.max(1, Math.abs(end - x(1)))));
        line("range", x(standing.spread().getMin()), y, x(standing.spread().getMax()), y);
        line("target", target, y - 12, target, y + 12);
        text("label", "end", WIDTH - 16, y + 4, Numbers.text(standing.result()) + "x");
    }

    private void line(String style, double x1, int y1, double x2, int y2) {
        svg.append(String.format(
                Locale.ROOT,
                "<line class=\"%s\" x1=\"%.1f\" y1=\"%d\" x2=\"%.1f\" y2=\"%d\"/>\n",
                style,
                x1,
                y1,
                x2,
                y2));
    }

    private void text(String style, String anchor, double x, int y, String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        svg.append(String.format(
                Locale.ROOT,
                "<text class=\"%s\" text-anchor=\"%s\" x=\"%.1f\" y=\"%d\">%s</text>\n",
                style,
                anchor,
                x,
                y,
                escaped));
    }

    private double x(double ratio) {
        return LEFT + (RIGHT - LEFT) * (log2(ratio) - lowestPower) / (highestPower - lowestPower);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
