package dev.pool.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pool.bench.contestant.Sender;
import dev.pool.bench.contestant.Terms;
import dev.pool.bench.measure.Crowd;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Numbers;
import dev.pool.bench.measure.Rate;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Work;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/** An app with 50 pools, scraped and read over HTTP on loopback: how long that takes, and what the workers lose. */
public final class Observed {
    public static final Figure SCRAPE = Figure.cost("scrape", "ms");
    public static final Figure ENDPOINT = Figure.cost("endpoint read", "ms");
    public static final Figure LOSS = Figure.cost("work lost", "%");

    private static final int POOLS = 50;
    private static final int TIMED_READS = 15;
    private static final Duration WINDOW = Duration.ofMillis(100);

    /** The meters share a snapshot within one scrape, so a scrape on the heels of another could be too cheap. */
    private static final Duration BETWEEN_READS = Duration.ofMillis(15);

    private static final Flood FLOOD = new Flood(1, 1024, Work.computing(1));

    private final URI scrape;
    private final URI endpoint;
    private final Sender firstPool;

    private Observed(ConfigurableApplicationContext app) {
        String port = app.getEnvironment().getRequiredProperty("local.server.port");
        scrape = URI.create("http://127.0.0.1:" + port + "/actuator/prometheus");
        endpoint = scrape.resolve("pools");
        Executor first = app.getBean(name(1), Executor.class);
        firstPool = (number, task) -> first.execute(task);
    }

    static Sample measure(Duration time) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--management.endpoints.web.exposure.include=prometheus,pools"));
        // The default pool is the fiftieth.
        List<String> names = IntStream.range(1, POOLS).mapToObj(Observed::name).toList();
        names.forEach(name -> arguments.add("--pool.executors." + name + ".core-size=" + Terms.WORKERS));
        try (ConfigurableApplicationContext app = App.start(arguments)) {
            Throughput.occupy(app.getBean("applicationTaskExecutor", Executor.class), Terms.WORKERS);
            names.forEach(name -> Throughput.occupy(app.getBean(name, Executor.class), Terms.WORKERS));
            Observed observed = new Observed(app);
            observed.confirm(names);
            observed.warmUp(time);
            return new Sample()
                    .with(SCRAPE, medianMillis(observed.scrape))
                    .with(ENDPOINT, medianMillis(observed.endpoint))
                    .with(LOSS, observed.percentLost(time));
        }
    }

    private void confirm(List<String> names) throws IOException {
        String meters = new String(read(scrape), UTF_8);
        String pools = new String(read(endpoint), UTF_8);
        for (String name : names) {
            if (!meters.contains("pool_tasks_running{name=\"" + name + '"') || !pools.contains('"' + name + '"')) {
                throw new IllegalStateException("The scrape or the endpoint lacks the pool " + name + ".");
            }
        }
    }

    private void warmUp(Duration time) throws Exception {
        FLOOD.run(firstPool, time.dividedBy(4));
        Crowd.run(1, time.multipliedBy(2), () -> () -> {
            readBoth();
            return 1;
        });
    }

    /**
     * Alternates windows of a flood with and without one scrape and one read. The windows are short, so that the loss
     * stands out from the noise; the time lost in one is given as a share of a second.
     */
    private double percentLost(Duration time) throws Exception {
        double[] secondsLost = new double[(int) Math.max(1, time.dividedBy(WINDOW) / 2)];
        for (int i = 0; i < secondsLost.length; i++) {
            Rate alone = FLOOD.run(firstPool, WINDOW);
            FutureTask<Void> reads = new FutureTask<>(() -> {
                readBoth();
                return null;
            });
            new Thread(reads, "reader").start();
            do {
                Rate disturbed = FLOOD.run(firstPool, WINDOW);
                secondsLost[i] += disturbed.nanos() / 1e9 - disturbed.count() / alone.perSecond();
            } while (!reads.isDone());
            reads.get();
        }
        return 100 * Numbers.median(Arrays.stream(secondsLost));
    }

    private void readBoth() throws IOException {
        read(scrape);
        read(endpoint);
    }

    private static double medianMillis(URI address) throws IOException {
        double[] millis = new double[TIMED_READS];
        for (int i = 0; i < TIMED_READS; i++) {
            Work.parkUntil(System.nanoTime() + BETWEEN_READS.toNanos());
            long start = System.nanoTime();
            read(address);
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        return Numbers.median(Arrays.stream(millis));
    }

    private static byte[] read(URI address) throws IOException {
        try (InputStream body = address.toURL().openStream()) {
            return body.readAllBytes();
        }
    }

    private static String name(int number) {
        return "pool" + number;
    }
}
