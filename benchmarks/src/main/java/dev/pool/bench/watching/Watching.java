package dev.pool.bench.watching;

import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.executors.WatchedExecutor;
import dev.pool.spring.watch.executors.WatchedExecutors;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.context.ApplicationContext;

/** The command behind {@code benchmarks/watching}. */
public final class Watching {
    private static final Pattern PAUSE = Pattern.compile("\"ThreadDump\".*Total: (\\d+) ns");
    private static final int PAIRS = 50;

    private Watching() {}

    /**
     * Runs one of the two. The exit status is 1 if the healthy application had a finding, and 2 for a bad command line.
     *
     * @param arguments {@code cost} or {@code healthy}, and then the JVM's log of safepoints
     * @throws IOException if the server cannot be reached, or the log cannot be read
     * @throws InterruptedException if the run is interrupted
     */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 2 || !List.of("cost", "healthy").contains(arguments[0])) {
            System.err.println("Usage: benchmarks/watching cost|healthy");
            System.exit(2);
        }
        ApplicationContext app = Shop.start();
        int status = arguments[0].equals("cost") ? cost(app, Path.of(arguments[1])) : healthy(app);
        Runtime.getRuntime().halt(status);
    }

    private static int healthy(ApplicationContext app) throws IOException, InterruptedException {
        Clients orders = Clients.start(app, "/order", 4);
        Clients.start(app, "/poll", 10);
        Thread.sleep(600_000);
        int findings = 0;
        for (WatchedExecutor executor : app.getBean(WatchedExecutors.class).discover()) {
            int own = app.getBean(PoolWatcher.class).history(executor.name()).size();
            System.out.printf(
                    "%-14s completed %s, findings %d%n",
                    executor.name(), executor.snapshot().completed(), own);
            findings += own;
        }
        System.out.printf("%d orders in ten minutes, %d findings%n", orders.answers(), findings);
        return findings == 0 ? 0 : 1;
    }

    /** Twice as many clients as threads make requests queue, and the watcher takes stacks while they stay queued. */
    private static int cost(ApplicationContext app, Path safepoints) throws IOException, InterruptedException {
        Clients clients = Clients.start(app, "/price", 400);
        Thread.sleep(35_000);
        account(clients, safepoints);
        compare(app.getBean(PoolWatcher.class), clients);
        return 0;
    }

    /** What the watcher takes from the server: its thread's processor time, and the pauses for stacks. */
    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    private static void account(Clients clients, Path safepoints) throws IOException, InterruptedException {
        long watcher = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("pool-watcher"))
                .findFirst()
                .orElseThrow()
                .getId();
        int linesBefore = Files.readAllLines(safepoints).size();
        long cpu = -ManagementFactory.getThreadMXBean().getThreadCpuTime(watcher);
        long nanos = -System.nanoTime();
        double rate = rate(clients, 25_000);
        nanos += System.nanoTime();
        cpu += ManagementFactory.getThreadMXBean().getThreadCpuTime(watcher);
        long[] pauses = Files.readAllLines(safepoints).stream()
                .skip(linesBefore)
                .map(PAUSE::matcher)
                .filter(Matcher::find)
                .mapToLong(pause -> Long.parseLong(pause.group(1)))
                .toArray();
        System.out.printf(
                "%.0f requests/s. The watcher used %.2f%% of the processors, and %d pauses took %.2f%% of the time.%n",
                rate,
                100.0 * cpu / nanos / Runtime.getRuntime().availableProcessors(),
                pauses.length,
                100.0 * Arrays.stream(pauses).sum() / nanos);
    }

    /** Seconds with a round and seconds without, in pairs whose order alternates. */
    private static void compare(PoolWatcher watcher, Clients clients) throws InterruptedException {
        watcher.stop();
        double[] ratios = new double[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            double before = pair % 2 == 0 ? rate(clients, 1000) : 0;
            watcher.start();
            double watched = rate(clients, 1000);
            watcher.stop();
            ratios[pair] = watched / (pair % 2 == 0 ? before : rate(clients, 1000));
        }
        double mean = Arrays.stream(ratios).average().orElseThrow();
        double squares =
                Arrays.stream(ratios).map(ratio -> Math.pow(ratio - mean, 2)).sum();
        System.out.printf(
                "Throughput watched over unwatched: %.3f, with a standard error of %.3f.%n",
                mean, Math.sqrt(squares / (PAIRS - 1) / PAIRS));
    }

    private static double rate(Clients clients, int millis) throws InterruptedException {
        long answers = clients.answers();
        long start = System.nanoTime();
        Thread.sleep(millis);
        return (clients.answers() - answers) * 1e9 / (System.nanoTime() - start);
    }
}
