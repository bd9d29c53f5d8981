package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.WaitGraph.Wait;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.PoolSnapshot;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts a knot of waits into words, and judges whether it is lasting. */
final class Deadlock {
    private static final int MOST_LINKS = 4;

    /** Waits that read the same but for the line. */
    private record Link(String pool, String task, String awaitedPool, String awaited, boolean queued) {
        static Link of(Wait wait) {
            return new Link(
                    wait.pool().now().name(),
                    wait.task().name(),
                    wait.awaited().pool(),
                    wait.awaited().name(),
                    wait.awaited().runner() == null);
        }
    }

    private Deadlock() {}

    static Finding describe(Timeline timeline, List<Wait> knot, String keyPrefix) {
        PoolSnapshot pool = timeline.now();
        boolean timed = knot.stream().anyMatch(Deadlock::isTimed);
        boolean inferred = knot.stream().anyMatch(Wait::inferred);
        String message = everyThreadWaits(pool.threads())
                + " for tasks that cannot start, with " + Words.count(pool.queued(), "task") + " queued: "
                + links(pool.name(), knot) + "."
                + (inferred ? " This is inferred: the waiting tasks submitted the queued ones." : "")
                + (timed ? " A timeout will end the wait." : "");
        int tasks = pool.threads() + pool.queued();
        String fix = "Run " + quote(knot.get(0).awaited().name()) + " on a pool that waits for no other, or chain it"
                + " with thenCompose instead of waiting. To free the pool this once, raise "
                + keyPrefix + Sizing.keys(pool.settings(), tasks) + ": it may take " + tasks
                + " threads, one for each task.";
        boolean lasting = !timed
                && timeline.standstillNanos() >= Timeline.TREND
                && knot.stream().allMatch(Deadlock::isSure);
        return new Finding(
                Finding.Kind.SELF_DEADLOCK, message, fix, lasting, Stacks.group(pool.running(), timeline.latest()));
    }

    /** The engine knows a task's own timeouts only for the waits that it sees, so the others go by the pool's. */
    private static boolean isTimed(Wait wait) {
        PoolSettings settings = wait.pool().now().settings();
        return wait.awaited().timed()
                || (wait.inferred()
                        && !(settings.queueTimeout().isZero()
                                && settings.runTimeout().isZero()));
    }

    /** An inferred wait may be for a slow call to somewhere else, so it gets the time that any task gets. */
    private static boolean isSure(Wait wait) {
        Duration stuckAfter = wait.pool().now().settings().stuckAfter();
        return !wait.inferred() || Duration.ofNanos(wait.task().runNanos()).compareTo(stuckAfter) >= 0;
    }

    private static String everyThreadWaits(int threads) {
        return switch (threads) {
            case 1 -> "The only thread waits";
            case 2 -> "Both threads wait";
            default -> "All " + threads + " threads wait";
        };
    }

    private static String links(String home, List<Wait> knot) {
        Map<Link, List<Wait>> links =
                knot.stream().collect(Collectors.groupingBy(Link::of, LinkedHashMap::new, Collectors.toList()));
        return links.entrySet().stream()
                        .limit(MOST_LINKS)
                        .map(link -> link(home, link.getKey(), link.getValue()))
                        .collect(Collectors.joining("; "))
                + (links.size() > MOST_LINKS ? "; and " + (links.size() - MOST_LINKS) + " more" : "");
    }

    private static String link(String home, Link link, List<Wait> waits) {
        String line = waits.stream()
                .flatMap(wait -> Stacks.line(wait.task(), wait.pool().latest()).stream())
                .findFirst()
                .map(" at "::concat)
                .orElse("");
        return quote(link.task()) + (link.pool().equals(home) ? "" : " in pool " + quote(link.pool()))
                + " waits" + line + " for " + quote(link.awaited()) + (link.queued() ? ", queued in " : ", running in ")
                + (link.awaitedPool().equals(home) ? "this pool" : "pool " + quote(link.awaitedPool()));
    }
}
