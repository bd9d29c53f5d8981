package dev.pool.bench.workload;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Crowd;
import dev.pool.bench.measure.Figure;
import dev.pool.bench.measure.Rate;
import dev.pool.bench.measure.Sample;
import dev.pool.bench.measure.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.springframework.context.ConfigurableApplicationContext;

/** The workloads that compare an app with the starter's defaults to the same app without the starter. */
public final class InSpring {
    public static final Figure VOID = Figure.rate("void", "M/s");
    public static final Figure FUTURE = Figure.rate("CompletableFuture", "M/s");
    public static final Figure STARTUP = Figure.cost("startup", "ms");

    /** Steadier than the time on the clock, since it leaves out waiting for the compiler threads' processors. */
    private static final Figure STARTUP_CPU = Figure.cost("CPU of the starting thread", "ms");

    private static final Duration WARM_UP = Duration.ofMillis(2500);
    private static final int CALLERS = 4;
    private static final int FUTURES_AT_ONCE = 4096;

    private InSpring() {}

    static Sample startup(Contestant contestant) {
        long cpuBefore = Usage.cpuOfThisThread();
        long start = System.nanoTime();
        try (ConfigurableApplicationContext app = App.start(List.of(App.NO_WEB_SERVER))) {
            double millis = (System.nanoTime() - start) / 1e6;
            double cpuMillis = (Usage.cpuOfThisThread() - cpuBefore) / 1e6;
            App.confirm(app, contestant);
            return new Sample().with(STARTUP, millis).with(STARTUP_CPU, cpuMillis);
        }
    }

    static Sample asyncFloods(Contestant contestant, Duration time) throws Exception {
        try (ConfigurableApplicationContext app = App.start(List.of(App.NO_WEB_SERVER))) {
            App.confirm(app, contestant);
            App.Service service = app.getBean(App.Service.class);
            // Twice, since the second kind of call undoes code that was compiled for the first alone.
            floods(service, WARM_UP);
            floods(service, WARM_UP);
            return floods(service, time);
        }
    }

    private static Sample floods(App.Service service, Duration time) throws Exception {
        Rate voids = Flood.tiny(CALLERS).run((number, task) -> service.run(task), time.dividedBy(2));
        Rate futures = Crowd.run(CALLERS, time.dividedBy(2), () -> () -> callAndCollect(service));
        return new Sample().with(VOID, voids.perSecond() / 1e6).with(FUTURE, futures.perSecond() / 1e6);
    }

    /** Newest first, so that the caller sleeps about once a batch and not once a future. */
    private static int callAndCollect(App.Service service) throws Exception {
        List<Future<Integer>> answers = new ArrayList<>(FUTURES_AT_ONCE);
        for (int i = 0; i < FUTURES_AT_ONCE; i++) {
            answers.add(service.echo(i));
        }
        for (int i = FUTURES_AT_ONCE - 1; i >= 0; i--) {
            Throughput.expect(i, answers.get(i).get());
        }
        return FUTURES_AT_ONCE;
    }
}
