package dev.pool.spring.actuate;

import dev.pool.core.diagnosis.Finding;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.spring.watch.Incident;
import dev.pool.spring.watch.PoolWatcher;
import dev.pool.spring.watch.Recording;
import dev.pool.spring.watch.series.Figure;
import dev.pool.spring.watch.series.Series;
import dev.pool.spring.watch.series.StepReader;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the page shows of all executors at once. It is polled each second, so it reads only what the watcher has seen. */
final class OverviewJson {
    private static final int CHART_PARTS = 60;
    private static final int MOST_INCIDENTS = 50;
    private static final Duration LATELY = Duration.ofDays(1);

    private record Entry(String pool, Incident incident) {}

    private final PoolWatcher watcher;

    OverviewJson(PoolWatcher watcher) {
        this.watcher = watcher;
    }

    Map<String, Object> of(List<ShownExecutor> executors) {
        Instant now = Instant.now();
        long uptime = Duration.between(watcher.createdAt(), now).toSeconds();
        int partSeconds = (int) Math.max(1, Math.min(Series.RECENT_SECONDS / CHART_PARTS, uptime / CHART_PARTS + 1));
        List<Entry> incidents = executors.stream()
                .map(executor -> executor.view().name())
                .flatMap(name -> watcher.history(name).stream().map(incident -> new Entry(name, incident)))
                .sorted(Comparator.comparing(Entry::incident, latestFirst()))
                .toList();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("now", now.toEpochMilli());
        json.put("started", watcher.createdAt().toString());
        json.put("recentMillis", 1000 * CHART_PARTS * partSeconds);
        json.put(
                "executors",
                executors.stream().map(each -> executor(each, partSeconds, now)).toList());
        json.put(
                "incidents",
                incidents.stream()
                        .limit(MOST_INCIDENTS)
                        .map(OverviewJson::incident)
                        .toList());
        json.put("moreIncidents", Math.max(0, incidents.size() - MOST_INCIDENTS));
        return json;
    }

    /** Open ones, and then by when they ended. */
    private static Comparator<Incident> latestFirst() {
        return Comparator.<Incident, Instant>comparing(each -> Objects.requireNonNullElse(each.cleared(), Instant.MAX))
                .thenComparing(Incident::started)
                .reversed();
    }

    private Map<String, Object> executor(ShownExecutor executor, int partSeconds, Instant now) {
        String name = executor.view().name();
        Recording recording = watcher.recording(name);
        ExecutorSnapshot latest = recording.latest().orElseGet(executor.view()::snapshot);
        Map<String, Object> json = PoolJson.named(executor);
        json.put(
                "findings",
                watcher.findings(name).stream()
                        .map(found -> found.kind().name())
                        .toList());
        watcher.history(name).stream()
                .filter(past -> past.cleared() != null && past.cleared().isAfter(now.minus(LATELY)))
                .min(Comparator.<Incident, Finding.Kind>comparing(
                                past -> past.finding().kind())
                        .thenComparing(latestFirst()))
                .ifPresent(gravest -> json.put("past", period(gravest)));
        json.put("active", latest.active());
        json.put("queued", latest.queued());
        StepReader.maximum(latest).ifPresent(max -> json.put("max", max));
        Map<String, Object> recent = new LinkedHashMap<>();
        for (Figure figure : List.of(Figure.ACTIVE, Figure.QUEUED, Figure.LOST)) {
            List<@Nullable Number> values = new ArrayList<>();
            for (float peak : recording.series().peaks(figure, CHART_PARTS, partSeconds)) {
                values.add(SeriesJson.number(peak));
            }
            recent.put(figure.label(), values);
        }
        json.put("recent", recent);
        return json;
    }

    private static Map<String, Object> period(Incident incident) {
        Map<String, Object> json = PoolJson.period(incident);
        json.put("kind", incident.finding().kind().name());
        return json;
    }

    /** Totals tell most about load, and the evidence about a task that hangs. */
    private static Map<String, Object> incident(Entry entry) {
        Incident incident = entry.incident();
        Map<String, Object> json = period(incident);
        json.put("pool", entry.pool());
        json.put(
                "summary",
                switch (incident.finding().kind()) {
                    case SATURATED, MAX_UNREACHABLE, LOSING_TASKS -> incident.summary();
                    default -> incident.finding().message();
                });
        return json;
    }
}
