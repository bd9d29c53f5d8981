package dev.pool.bench;

import dev.pool.bench.contestant.Contestant;
import dev.pool.bench.measure.Ids;
import dev.pool.bench.measure.Numbers;
import dev.pool.bench.report.Results;
import dev.pool.bench.report.Row;
import dev.pool.bench.report.Standing;
import dev.pool.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Runs the forks, round by round, so that a drift of the machine falls on all contestants alike. The first round screens
 * a row's whole field; later ones keep its two best peers, and reverse the order each time.
 */
final class Schedule {
    private static final int FINALISTS = 2;

    private final Plan plan;
    private final Results results;
    private final Set<String> failed = new LinkedHashSet<>();

    Schedule(Plan plan, Results results) {
        this.plan = plan;
        this.results = results;
    }

    /** Returns the trials that failed. They get no further rounds and keep no figures. */
    Set<String> run() throws IOException {
        List<Workload> workloads =
                plan.rows().stream().map(row -> row.workload).distinct().toList();
        for (int pass = 0; pass < plan.rounds(); pass++) {
            for (Workload workload : workloads) {
                int done = pass == 0 ? 0 : workload.rounds(pass);
                for (int round = done + 1; round <= workload.rounds(pass + 1); round++) {
                    for (Contestant contestant : lineUp(workload, round)) {
                        fork(workload, contestant, round);
                    }
                }
            }
        }
        return failed;
    }

    private List<Contestant> lineUp(Workload workload, int round) {
        Set<Contestant> chosen = new LinkedHashSet<>(plan.contestants());
        chosen.removeIf(contestant -> !workload.admits(contestant));
        if (plan.contestants().isEmpty()) {
            plan.rows().stream().filter(row -> row.workload == workload).forEach(row -> {
                chosen.add(row.ours);
                chosen.addAll(round == 1 ? row.field.members : finalists(row));
            });
        }
        List<Contestant> order = new ArrayList<>(chosen);
        order.removeIf(contestant -> !contestant.runsOnThisJvm() || failed.contains(name(workload, contestant)));
        if (round % 2 == 0) {
            Collections.reverse(order);
        }
        return order;
    }

    private List<Contestant> finalists(Row row) {
        return new Standing(row, results).ranking().stream().limit(FINALISTS).toList();
    }

    private void fork(Workload workload, Contestant contestant, int round) throws IOException {
        if (round == 1) {
            results.begin(workload, contestant, Machine.describe());
        }
        // A peer that joins the finalists late has had fewer rounds.
        int next = results.rounds(workload, contestant).size() + 1;
        long start = System.nanoTime();
        try {
            new Forks(plan).run(workload, contestant, results.file(workload, contestant, next));
            String figures = results.rounds(workload, contestant).get(next - 1).values().entrySet().stream()
                    .map(entry -> entry.getKey() + " " + Numbers.text(entry.getValue()))
                    .collect(Collectors.joining("; "));
            System.out.printf(
                    Locale.ROOT,
                    "%d %s [%.1f s]: %s%n",
                    round,
                    name(workload, contestant),
                    (System.nanoTime() - start) / 1e9,
                    figures);
        } catch (RunnerException e) {
            failed.add(name(workload, contestant));
            results.begin(workload, contestant, Machine.describe());
            System.out.println(round + " " + name(workload, contestant) + " failed:");
            System.out.println(plan.isExperiment() ? e : Files.readString(Forks.LOG));
        }
    }

    private static String name(Workload workload, Contestant contestant) {
        return Ids.of(workload) + "/" + Ids.of(contestant);
    }
}
