package dev.pool.bench;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.report.Results;
import dev.pool.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One contestant at one workload, in a JMH fork. JMH supplies the JVM, the warm-up and the profilers. The workload keeps
 * its own clock, because an operation spans many threads, and because delays, CPU time and heap are figures too.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
public class Trial {
    @Param("")
    String workload = "";

    @Param("")
    String contestant = "";

    @Param("0")
    long millis;

    @Param("")
    String output = "";

    private Sample latest = new Sample();

    /**
     * Runs one iteration.
     *
     * @throws Exception if a task is lost or the pool fails
     */
    @Benchmark
    public void iterate() throws Exception {
        latest = Workload.valueOf(workload).measure(Contestant.valueOf(contestant), Duration.ofMillis(millis));
    }

    /**
     * Keeps the last iteration, which is the one after the warm-up.
     *
     * @throws IOException if the file cannot be written
     */
    @TearDown
    public void keep() throws IOException {
        Results.write(Path.of(output), latest);
    }
}
