package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph.Evidence;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph.Wait;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts a cycle of waits into words, and judges whether it is lasting. */
final class Deadlock {
    private static final int MOST_LINKS = 4;

    /** Waits that read the same but for the line. */
    private record Link(String pool, String task, String awaitedPool, String awaited, boolean queued) {
        static Link of(Wait wait) {
            return new Link(
                    wait.name(),
                    wait.task().name(),
                    wait.awaited().pool(),
                    wait.awaited().name(),
                    wait.awaited().runner() == null);
        }
    }

    private Deadlock() {}

    static Finding describe(ExecutorView view, Timeline timeline, List<Wait> cycle) {
        ExecutorSnapshot now = timeline.now();
        boolean timed = cycle.stream().anyMatch(Deadlock::isTimed);
        String message = everyThreadWaits(now.active())
                + " for tasks that cannot start, with " + Words.count(now.queued(), "task") + " queued: "
                + links(view.name(), cycle) + "." + inference(cycle)
                + (timed ? " A timeout will end the wait." : "");
        int tasks = now.threads() + now.queued();
        String fix = "Run " + awaited(Link.of(cycle.get(0)), "the awaited task") + " on a pool that waits for no other,"
                + " or chain it with thenCompose instead of waiting. To free the pool this once, raise "
                + SizeAdvice.keys(view, now, tasks) + ": it may take " + tasks + " threads, one for each task.";
        boolean lasting = !timed
                && timeline.standstillNanos() >= Timeline.TREND
                && cycle.stream().allMatch(Deadlock::isSure);
        Observation seen = timeline.latest();
        return new Finding(Finding.Kind.SELF_DEADLOCK, message, fix, lasting, Stacks.group(seen.running(), seen));
    }

    private static String inference(List<Wait> cycle) {
        Evidence weakest = Collections.max(cycle.stream().map(Wait::evidence).toList());
        return switch (weakest) {
            case ENGINE -> "";
            case SAME_FUTURE -> " This is inferred from samples: the threads are parked on futures that are queued.";
            case SUBMITTER, RUNNING_CHILD -> " This is inferred: the waiting tasks submitted the queued ones.";
            case COUNT ->
                " This is inferred from samples: the threads wait for a CompletableFuture each, and as many are queued.";
        };
    }

    /** The engine knows a task's own timeouts only for the waits that it sees, so the others go by the pool's. */
    private static boolean isTimed(Wait wait) {
        PoolSnapshot pool = wait.timeline().now().pool();
        return wait.awaited().timed()
                || (wait.evidence() != Evidence.ENGINE
                        && pool != null
                        && !(pool.settings().queueTimeout().isZero()
                                && pool.settings().runTimeout().isZero()));
    }

    /**
     * An inferred wait may be for a slow call to somewhere else, so it gets the time that any task gets. A lasting
     * deadlock changes the application's health, which watching an executor never does.
     */
    private static boolean isSure(Wait wait) {
        Duration stuckAfter = StuckTasks.stuckAfter(wait.timeline().now());
        return !wait.timeline().isWatched()
                && (wait.evidence() == Evidence.ENGINE
                        || Duration.ofNanos(wait.task().runNanos()).compareTo(stuckAfter) >= 0);
    }

    private static String awaited(Link link, String ifUnnamed) {
        return link.awaited().equals(TaskStats.UNNAMED) ? ifUnnamed : quote(link.awaited());
    }

    private static String everyThreadWaits(int threads) {
        return switch (threads) {
            case 1 -> "The only thread waits";
            case 2 -> "Both threads wait";
            default -> "All " + threads + " threads wait";
        };
    }

    private static String links(String home, List<Wait> cycle) {
        Map<Link, List<Wait>> links =
                cycle.stream().collect(Collectors.groupingBy(Link::of, LinkedHashMap::new, Collectors.toList()));
        return links.entrySet().stream()
                        .limit(MOST_LINKS)
                        .map(link -> link(home, link.getKey(), link.getValue()))
                        .collect(Collectors.joining("; "))
                + (links.size() > MOST_LINKS ? "; and " + (links.size() - MOST_LINKS) + " more" : "");
    }

    private static String link(String home, Link link, List<Wait> waits) {
        String line = waits.stream()
                .flatMap(wait -> Stacks.line(wait.task(), wait.timeline().latest()).stream())
                .findFirst()
                .map(" at "::concat)
                .orElse("");
        return quote(link.task()) + (link.pool().equals(home) ? "" : " in pool " + quote(link.pool()))
                + " waits" + line + " for " + awaited(link, "a task")
                + (link.queued() ? ", queued in " : ", running in ")
                + (link.awaitedPool().equals(home) ? "this pool" : "pool " + quote(link.awaitedPool()));
    }
}
