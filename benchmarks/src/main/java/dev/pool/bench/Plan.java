package dev.pool.bench;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Ids;
import dev.pool.bench.report.Row;
import java.util.List;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * What the command line asks for.
 *
 * @param contestants empty for those that the rows name
 * @param millis the length of an iteration
 * @param publish whether to rewrite the docs
 */
record Plan(
        List<Row> rows,
        List<Contestant> contestants,
        int rounds,
        int millis,
        List<String> jvmArguments,
        List<String> profilers,
        boolean publish) {

    static final String USAGE = """
            Usage: benchmarks/run [--no-build] [quick | full | report] [options]

              quick, full          measure every row and rewrite docs/performance.md; quick is the default
              report               measure nothing, and rewrite the docs from the kept results
              --rows a,b           only these rows; the docs then change only with --publish
              --contestants a,b    only these, in every round; the others keep their last results
              --rounds N           forks for each contestant
              --millis N           the length of an iteration
              --jvm-arg=ARG        for the forks; may be repeated
              --prof NAME[:OPTS]   a JMH profiler, such as stack, gc or jfr; may be repeated

            Runs with --jvm-arg or --prof show JMH's output, and their results are kept apart.

            Rows: %s
            Contestants: %s
            """.formatted(Ids.all(Row.class), Ids.all(Contestant.class));

    private enum Mode {
        QUICK(2, 600),
        FULL(6, 1000),
        REPORT(0, 1);

        final int rounds;
        final int millis;

        Mode(int rounds, int millis) {
            this.rounds = rounds;
            this.millis = millis;
        }
    }

    static Plan parse(String... arguments) {
        OptionParser parser = new OptionParser();
        OptionSpec<String> modes = parser.nonOptions();
        OptionSpec<String> rows = parser.accepts("rows").withRequiredArg().withValuesSeparatedBy(',');
        OptionSpec<String> contestants =
                parser.accepts("contestants").withRequiredArg().withValuesSeparatedBy(',');
        OptionSpec<Integer> rounds = parser.accepts("rounds").withRequiredArg().ofType(Integer.class);
        OptionSpec<Integer> millis = parser.accepts("millis").withRequiredArg().ofType(Integer.class);
        OptionSpec<String> jvmArguments = parser.accepts("jvm-arg").withRequiredArg();
        OptionSpec<String> profilers = parser.accepts("prof").withRequiredArg();
        OptionSpec<Void> publish = parser.accepts("publish");
        OptionSet given = parser.parse(arguments);

        Mode mode = given.valuesOf(modes).isEmpty() ? Mode.QUICK : Ids.parse(Mode.class, given.valueOf(modes));
        return new Plan(
                given.has(rows) ? all(Row.class, given.valuesOf(rows)) : List.of(Row.values()),
                all(Contestant.class, given.valuesOf(contestants)),
                positive(given, rounds, mode.rounds),
                positive(given, millis, mode.millis),
                given.valuesOf(jvmArguments),
                given.valuesOf(profilers),
                given.has(publish) || !given.hasOptions());
    }

    boolean isExperiment() {
        return !jvmArguments.isEmpty() || !profilers.isEmpty();
    }

    private static int positive(OptionSet given, OptionSpec<Integer> option, int otherwise) {
        if (!given.has(option)) {
            return otherwise;
        }
        int value = given.valueOf(option);
        if (value < 1) {
            throw new IllegalArgumentException(option.options() + " is " + value + ". Use 1 or more.");
        }
        return value;
    }

    private static <E extends Enum<E>> List<E> all(Class<E> type, List<String> ids) {
        return ids.stream().map(id -> Ids.parse(type, id)).toList();
    }
}
