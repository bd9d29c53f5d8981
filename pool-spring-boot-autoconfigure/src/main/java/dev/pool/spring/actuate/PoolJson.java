package dev.pool.spring.actuate;

import dev.pool.core.diagnosis.Finding;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Percentiles;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.stats.ThreadTarget;
import dev.pool.core.stats.Timing;
import dev.pool.spring.watch.Change;
import dev.pool.spring.watch.Incident;
import dev.pool.spring.watch.PoolWatcher;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An executor as the endpoint shows it. What it cannot know is absent. Plain maps, so that both generations of Jackson
 * write the same.
 */
final class PoolJson {
    private final PoolWatcher watcher;
    private final boolean writable;

    PoolJson(PoolWatcher watcher, boolean writable) {
        this.watcher = watcher;
        this.writable = writable;
    }

    Map<String, Object> of(ShownExecutor executor) {
        String name = executor.view().name();
        ExecutorSnapshot now = executor.view().snapshot();
        Map<String, Object> json = named(executor);
        json.put("state", now.state().name());
        json.put(
                "findings",
                watcher.findings(name).stream().map(PoolJson::finding).toList());
        json.put("settings", settings(now.settings()));
        json.put("overridden", settings(executor.overridden()));
        json.put("live", executor.live(now).stream().map(Setting::camelKey).toList());
        json.put("writable", writable);
        json.put("threads", threads(now));
        putKnown(json, "sizing", sizing(now.target()));
        json.put("queue", queue(now));
        putKnown(json, "completed", now.completed());
        PoolSnapshot pool = now.pool();
        if (pool != null) {
            json.put("submitted", pool.submitted());
            json.put("outcomes", outcomes(pool.outcomes()));
            json.put("waitMillis", timing(pool.waitTime()));
            json.put("runMillis", timing(pool.runTime()));
            json.put("longestRunMillis", millis((double) pool.longestRunNanos()));
            json.put("tasks", tasks(pool.tasks()));
            json.put("stuck", StuckTasks.json(pool));
            executor.view().scheduled().ifPresent(count -> json.put("scheduled", count));
            executor.view()
                    .jobs()
                    .ifPresent(jobs ->
                            json.put("jobs", jobs.stream().map(JobJson::of).toList()));
        }
        json.put(
                "history",
                watcher.history(name).stream().map(PoolJson::incident).toList());
        json.put(
                "changes",
                watcher.recording(name).changes().stream().map(PoolJson::change).toList());
        return json;
    }

    static Map<String, Object> named(ShownExecutor executor) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", executor.view().name());
        if (executor instanceof ShownExecutor.Watched watched) {
            json.put("type", watched.view().type());
        }
        return json;
    }

    private static void putKnown(Map<String, Object> json, String key, @Nullable Object value) {
        if (value != null) {
            json.put(key, value);
        }
    }

    /** For health, which is polled too often to carry stacks. */
    static Map<String, Object> brief(Finding finding) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("kind", finding.kind().name());
        json.put("message", finding.message());
        putKnown(json, "bottleneck", finding.bottleneck());
        json.put("fix", finding.fix());
        return json;
    }

    private static Map<String, Object> finding(Finding finding) {
        Map<String, Object> json = brief(finding);
        json.put("lasting", finding.lasting());
        json.put("stacks", finding.stacks());
        return json;
    }

    static Map<String, Object> settings(Map<Setting, Object> values) {
        Map<String, Object> json = new LinkedHashMap<>();
        values.forEach((setting, value) -> json.put(
                setting.camelKey(),
                value instanceof Number || value instanceof Boolean ? value : SettingText.of(value)));
        return json;
    }

    private static Map<String, Object> threads(ExecutorSnapshot now) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("size", now.threads());
        json.put("active", now.active());
        putKnown(json, "largest", now.largestThreads());
        ThreadTarget target = now.target();
        putKnown(json, "target", target == null ? null : target.threads());
        return json;
    }

    private static @Nullable Map<String, Object> sizing(@Nullable ThreadTarget target) {
        return target == null
                ? null
                : Map.of("reason", target.reason(), "limit", target.limit().name());
    }

    private static Map<String, Object> queue(ExecutorSnapshot now) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("size", now.queued());
        Long oldest = now.oldestWaitNanos();
        putKnown(json, "oldestWaitMillis", oldest == null ? null : millis(oldest.doubleValue()));
        return json;
    }

    private static Map<String, Object> outcomes(Map<Outcome, Long> outcomes) {
        Map<String, Object> json = new LinkedHashMap<>();
        outcomes.forEach((outcome, count) -> json.put(outcome.label(), count));
        return json;
    }

    private static Map<String, Object> timing(Timing timing) {
        Map<String, Object> json = new LinkedHashMap<>();
        Percentiles recent = timing.recent();
        if (recent != null) {
            json.put("p50", millis((double) recent.p50()));
            json.put("p95", millis((double) recent.p95()));
            json.put("p99", millis((double) recent.p99()));
            json.put("max", millis((double) recent.max()));
        }
        json.put("count", timing.count());
        json.put("total", millis(timing.totalNanos()));
        return json;
    }

    private static List<Map<String, Object>> tasks(List<TaskStats> tasks) {
        double all = tasks.stream().mapToDouble(TaskStats::threadNanos).sum();
        return tasks.stream()
                .sorted(Comparator.comparingDouble(TaskStats::threadNanos).reversed())
                .map(task -> task(task, all == 0 ? 0 : task.threadNanos() / all))
                .toList();
    }

    private static Map<String, Object> task(TaskStats task, double share) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", task.name());
        json.put("share", Math.rint(share * 1e4) / 1e4);
        json.put("running", task.running());
        json.put("queued", task.queued());
        json.putAll(outcomes(task.outcomes()));
        json.put("waitMillis", timing(task.waitTime()));
        json.put("runMillis", timing(task.runTime()));
        return json;
    }

    static Map<String, Object> period(Incident incident) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("started", incident.started().toString());
        if (incident.cleared() != null) {
            json.put("cleared", incident.cleared().toString());
        }
        return json;
    }

    private static Map<String, Object> incident(Incident incident) {
        Map<String, Object> totals = new LinkedHashMap<>();
        putKnown(totals, "arrived", incident.totals().arrived());
        putKnown(totals, "finished", incident.totals().finished());
        putKnown(totals, "lost", incident.totals().lost());
        Incident.Moment worst = incident.worst();
        Map<String, Object> json = period(incident);
        json.put("summary", incident.summary());
        json.put("totals", totals);
        json.put("worst", Map.of("time", worst.time().toString(), "active", worst.active(), "queued", worst.queued()));
        json.put("finding", finding(incident.finding()));
        return json;
    }

    private static Map<String, Object> change(Change change) {
        return Map.of("time", change.time().toString(), "text", change.text());
    }

    private static double millis(double nanos) {
        return nanos / 1e6;
    }
}
