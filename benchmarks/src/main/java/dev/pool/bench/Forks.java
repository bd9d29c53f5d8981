package dev.pool.bench;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.contestant.Stage;
import dev.pool.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Starts a trial in a fresh JVM of the same kind as this one. */
record Forks(Plan plan) {
    static final Path LOG = Stage.TARGET.resolve("jmh.log");

    /** A heap that is touched in advance spares the contestants that allocate their page faults. */
    private static final List<String> COMMON =
            List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC", "-Djmh.shutdownTimeout=1");

    /** The Spring apps turn their logging off themselves. */
    private static final List<String> NO_LOGGING = List.of(
            "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
            "-Dslf4j.internal.verbosity=ERROR",
            "-Dorg.jboss.logging.provider=slf4j");

    /** Otherwise a full collection leaves some dead objects in place, and they count as used. */
    private static final String EXACT_HEAP = "-XX:MarkSweepDeadRatio=0";

    void run(Workload workload, Contestant contestant, Path output) throws IOException, RunnerException {
        long millis = Math.round(plan.millis() * workload.length);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Trial.class.getName())
                .param("workload", workload.name())
                .param("contestant", contestant.name())
                .param("millis", Long.toString(millis))
                .param("output", output.toString())
                .forks(1)
                // An app is started once in a JVM, so its workloads do their own warming up.
                .warmupIterations(contestant.stage() == Stage.PLAIN ? workload.warmUps(millis) : 0)
                .measurementIterations(1)
                .timeout(TimeValue.milliseconds(60_000 + 4 * millis))
                .shouldFailOnError(true)
                .jvmArgs(jvmArguments(workload, contestant));
        for (String profiler : plan.profilers()) {
            String[] nameAndOptions = profiler.split(":", 2);
            options.addProfiler(nameAndOptions[0], nameAndOptions.length == 2 ? nameAndOptions[1] : "");
        }
        if (!plan.isExperiment()) {
            options.output(LOG.toString());
        }
        // JMH gives each fork the class path that it finds in this property.
        System.setProperty("java.class.path", contestant.stage().classPath());
        new Runner(options.build()).run();
    }

    private String[] jvmArguments(Workload workload, Contestant contestant) {
        List<String> arguments = new ArrayList<>(COMMON);
        if (contestant.stage() == Stage.PLAIN) {
            arguments.addAll(NO_LOGGING);
        }
        if (workload == Workload.FOOTPRINT || workload == Workload.MANY_TIMERS) {
            arguments.add(EXACT_HEAP);
        }
        arguments.addAll(plan.jvmArguments());
        return arguments.toArray(String[]::new);
    }
}
