package dev.pool.bench.report;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Numbers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** How a row stands, by the results so far. */
public record Standing(Row row, Results results) {
    /** The peers that have been measured, best first. */
    public List<Contestant> ranking() {
        Comparator<Contestant> lowestFirst = Comparator.comparingDouble(this::median);
        return row.field.members.stream()
                .filter(peer -> values(peer).length > 0)
                .sorted(row.figure.higherIsBetter() ? lowestFirst.reversed() : lowestFirst)
                .toList();
    }

    /** A field with a member missing has no known best, so it gives no result. */
    boolean isMeasured() {
        return values(row.ours).length > 0 && ranking().size() == row.field.members.size();
    }

    Contestant bestPeer() {
        return ranking().get(0);
    }

    double median(Contestant contestant) {
        return Numbers.median(Arrays.stream(values(contestant)));
    }

    /** What the target applies to, from the medians. */
    double result() {
        return row.field == Field.NOBODY ? median(row.ours) : compare(median(row.ours), median(bestPeer()));
    }

    /** The same for each round alone. If one side has had fewer rounds, they are used again in turn. */
    DoubleSummaryStatistics spread() {
        double[] ours = values(row.ours);
        if (row.field == Field.NOBODY) {
            return Arrays.stream(ours).summaryStatistics();
        }
        double[] theirs = values(bestPeer());
        return IntStream.range(0, Math.max(ours.length, theirs.length))
                .mapToDouble(round -> compare(ours[round % ours.length], theirs[round % theirs.length]))
                .summaryStatistics();
    }

    boolean isMet() {
        return row.target.isMetBy(result(), row.figure);
    }

    private double compare(double ours, double theirs) {
        return row.target.kind() == Target.Kind.EXCESS ? ours - theirs : ours / theirs;
    }

    private double[] values(Contestant contestant) {
        return results.values(row.workload, contestant, row.figure.heading());
    }
}
