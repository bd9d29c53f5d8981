package dev.pool.bench;

import dev.pool.bench.contestant.Stage;
import dev.pool.bench.report.Report;
import dev.pool.bench.report.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import joptsimple.OptionException;

/** The command behind {@code benchmarks/run}. It runs in the root of the checkout. */
public final class Main {
    private static final Path DOCS = Path.of("docs");
    private static final int PUBLISHED_JAVA = 25;

    private Main() {}

    /**
     * Measures and reports. The exit status is 1 if a trial failed, and 2 for a bad command line.
     *
     * @param arguments as {@code --help} describes
     * @throws IOException if the results or the docs cannot be written
     */
    public static void main(String[] arguments) throws IOException {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Plan.USAGE);
            return;
        }
        Plan plan;
        try {
            plan = Plan.parse(arguments);
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + " See --help.");
            System.exit(2);
            return;
        }
        System.exit(run(plan) ? 0 : 1);
    }

    private static boolean run(Plan plan) throws IOException {
        Results results = new Results(Stage.TARGET.resolve(plan.isExperiment() ? "experiments" : "results"));
        long start = System.nanoTime();
        Set<String> failed = new Schedule(plan, results).run();
        Report report = new Report(results);
        System.out.println("\n" + report.table(plan.rows()));
        System.out.println("Took " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s.");
        if (!failed.isEmpty()) {
            System.out.println("Failed: " + String.join(", ", failed));
        }
        if (plan.publish()) {
            if (plan.isExperiment() || Runtime.version().feature() < PUBLISHED_JAVA) {
                System.out.println(
                        "The docs are unchanged: they take only plain runs with JAVA_HOME at Java 25 or later.");
            } else {
                report.publish(DOCS);
            }
        }
        return failed.isEmpty();
    }
}
