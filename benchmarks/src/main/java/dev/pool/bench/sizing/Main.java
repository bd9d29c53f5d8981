package dev.pool.bench.sizing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** The command behind {@code benchmarks/sizing}. It runs in the root of the checkout. */
public final class Main {
    private static final String USAGE = """
            Usage: benchmarks/sizing [--no-build] [OPTION...]
            Runs the trials that have no figures yet in benchmarks/target/sizing. It needs Java 21 or later.
              --only REGEX   only trials whose name has a match, such as steady_PERMITS or change_
              --again        also those that have figures
              --seconds N    start no trial after N seconds
              --publish      rewrite the tables and the chart of docs/sizing.md
            """;

    private static final int SIDE_BY_SIDE = 6;
    private static final long LONGEST_TRIAL_MINUTES = 5;

    private Main() {}

    /**
     * Measures and reports. The exit status is 1 if a trial failed, and 2 for a bad command line.
     *
     * @param arguments as {@code --help} describes
     * @throws IOException if the docs cannot be written
     */
    public static void main(String[] arguments) throws IOException {
        OptionParser parser = new OptionParser();
        OptionSpec<String> only = parser.accepts("only").withRequiredArg().defaultsTo("");
        OptionSpec<Integer> seconds =
                parser.accepts("seconds").withRequiredArg().ofType(int.class).defaultsTo(Integer.MAX_VALUE);
        List.of("again", "publish", "help").forEach(parser::accepts);
        try {
            OptionSet options = parser.parse(arguments);
            if (options.has("help")) {
                System.out.print(USAGE);
                return;
            }
            Pattern wanted = Pattern.compile(options.valueOf(only));
            List<List<String>> trials = Plan.trials().stream()
                    .filter(trial -> wanted.matcher(String.join("_", trial)).find())
                    .filter(trial -> options.has("again") || !isMeasured(trial))
                    .toList();
            boolean passed = run(trials, TimeUnit.SECONDS.toNanos(options.valueOf(seconds)));
            report(options.has("publish"));
            System.exit(passed ? 0 : 1);
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + " See --help.");
            System.exit(2);
        }
    }

    private static boolean isMeasured(List<String> trial) {
        return Files.exists(Figures.file(trial));
    }

    /** Those that only wait go first, and the slowest of them first of all. */
    private static boolean run(List<List<String>> trials, long nanos) {
        List<List<String>> ordered = new ArrayList<>(trials);
        ordered.sort(
                Comparator.comparing(Plan::needsProcessors).thenComparing(trial -> !trial.contains(Load.SLOW.name())));
        long start = System.nanoTime();
        Semaphore lanes = new Semaphore(SIDE_BY_SIDE);
        List<CompletableFuture<Boolean>> passed = new ArrayList<>();
        for (List<String> trial : ordered) {
            int needed = Plan.needsProcessors(trial) ? SIDE_BY_SIDE : trial.contains(Load.HTTP.name()) ? 2 : 1;
            lanes.acquireUninterruptibly(needed);
            if (System.nanoTime() - start > nanos) {
                break;
            }
            passed.add(fork(trial).whenComplete((result, failure) -> lanes.release(needed)));
            Load.pause(500_000_000); // No two JVMs start at once.
        }
        return passed.stream().filter(trial -> !trial.join()).count() == 0;
    }

    private static CompletableFuture<Boolean> fork(List<String> trial) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-Dlogback.configurationFile=quiet-logback.xml",
                "-cp",
                System.getProperty("java.class.path"),
                Trial.class.getName()));
        command.addAll(trial);
        try {
            Process process = new ProcessBuilder(command).inheritIO().start();
            CompletableFuture.delayedExecutor(LONGEST_TRIAL_MINUTES, TimeUnit.MINUTES)
                    .execute(process::destroyForcibly);
            return process.onExit().thenApply(ended -> {
                boolean passed = ended.exitValue() == 0;
                System.out.println(String.join("_", trial) + (passed ? ": " + Figures.read(trial) : " failed."));
                return passed;
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void report(boolean publish) throws IOException {
        long left = Plan.trials().stream().filter(trial -> !isMeasured(trial)).count();
        if (left > 0) {
            System.out.println(left + " trials have no figures yet.");
        }
        Report.parts().values().forEach(System.out::println);
        if (publish) {
            Report.publish(Path.of("docs"));
        }
    }
}
