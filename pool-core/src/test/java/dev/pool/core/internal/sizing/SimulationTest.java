package dev.pool.core.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.core.internal.sizing.Load.Kind;
import dev.pool.core.internal.sizing.Scenario.Result;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the controller on seeded random loads, and prints the table of docs/sizing.md. */
class SimulationTest {
    /**
     * One line of the table.
     *
     * @param loads how many a full run takes
     * @param goal the score to reach; for a wait, negated, since less is better
     * @param leastMet the share of loads that must reach the goal, a little under what they do
     * @param leastUncrowded the same for the bound on threads
     */
    private record Row(
            String title,
            int loads,
            double goal,
            double leastMet,
            double leastUncrowded,
            Function<SplittableRandom, Result> scenario) {
        boolean met(Result result) {
            return Math.signum(goal) * result.score() >= goal;
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row("Computes", 500, 0.9, 0.9, 0.95, random -> Scenario.cold(Kind.COMPUTES, random)),
            new Row("Waits on a remote call", 200, 0.9, 0.95, 1, random -> Scenario.cold(Kind.REMOTE, random)),
            new Row("A mix", 500, 0.9, 0.75, 1, random -> Scenario.cold(Kind.MIX, random)),
            new Row("Half under one lock", 500, 0.9, 0.85, 1, random -> Scenario.cold(Kind.LOCK, random)),
            new Row("Permits", 500, 0.9, 0.95, 0.92, random -> Scenario.cold(Kind.PERMITS, random)),
            new Row("Collapses", 500, 0.9, 0.8, 1, random -> Scenario.cold(Kind.COLLAPSES, random)),
            new Row("Sudden change", 600, 0.85, 0.92, 0.85, Scenario::change),
            new Row("Permits, in the fifth minute", 100, 0.9, 0.95, 0.95, Scenario::lasting),
            new Row("Two pools compute", 200, 0.9, 0.92, 0.9, random -> Scenario.shared(Kind.COMPUTES, random)),
            new Row("Two pools share permits", 200, 0.9, 0.95, 0.72, random -> Scenario.shared(Kind.PERMITS, random)),
            new Row(
                    "Two pools on a service that collapses",
                    200,
                    0.9,
                    0.72,
                    1,
                    random -> Scenario.shared(Kind.COLLAPSES, random)),
            new Row("Beside an unrelated pool", 200, 0.9, 0.5, 1, Scenario::unrelated),
            new Row("Keeps up: p99 wait over that allowed", 200, -1, 0.92, 0.93, Scenario::arrivals));

    @Test
    void mostOfAFewLoadsOfEachKindReachTheirGoals() {
        ROWS.forEach(row -> check(row, row.loads() / 16, 0.2));
    }

    @Test
    @Tag("slow")
    void thousandsOfLoadsReachTheirGoalsAsOftenAsPublished() {
        System.out.println(
                "| Load | Loads | Goal | Median | Worst 10% | Worst 1% | Met | Met, even tasks | Threads met |");
        ROWS.forEach(row -> System.out.println(check(row, row.loads(), 0)));
    }

    private static String check(Row row, int loads, double slack) {
        SplittableRandom seeds = new SplittableRandom(row.title().hashCode());
        List<Result> results = IntStream.range(0, loads)
                .mapToObj(load -> row.scenario().apply(seeds.split()))
                .toList();
        double sign = Math.signum(row.goal());
        double[] worstFirst =
                results.stream().mapToDouble(result -> sign * result.score()).toArray();
        Arrays.sort(worstFirst);
        List<Result> even =
                results.stream().filter(result -> result.load().sigma() < 0.5).toList();
        List<Result> bounded =
                results.stream().filter(result -> result.crowding() > 0).toList();
        double met = share(results, row::met);
        double uncrowded = share(bounded, result -> result.crowding() <= 1);

        assertThat(met).as(row.title()).isGreaterThanOrEqualTo(row.leastMet() - slack);
        assertThat(uncrowded).as(row.title() + ", threads").isGreaterThanOrEqualTo(row.leastUncrowded() - slack);
        return String.format(
                Locale.ROOT,
                "| %s | %d | %.2f | %.2f | %.2f | %.2f | %.0f%% | %.0f%% | %s |",
                row.title(),
                loads,
                sign * row.goal(),
                sign * worstFirst[loads / 2],
                sign * worstFirst[loads / 10],
                sign * worstFirst[loads / 100],
                100 * met,
                100 * share(even, row::met),
                bounded.isEmpty() ? "" : Math.round(100 * uncrowded) + "%");
    }

    private static double share(List<Result> results, Predicate<Result> test) {
        return results.isEmpty() ? 1 : (double) results.stream().filter(test).count() / results.size();
    }
}
