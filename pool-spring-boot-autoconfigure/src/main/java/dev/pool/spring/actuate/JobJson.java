package dev.pool.spring.actuate;

import dev.pool.core.stats.JobStats;
import java.util.LinkedHashMap;
import java.util.Map;

/** A scheduler's job as the endpoint shows it. What has not happened is absent. */
final class JobJson {
    private static final double NANOS_PER_MILLI = 1e6;

    private JobJson() {}

    static Map<String, Object> of(JobStats job) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", job.name());
        json.put("running", job.running());
        if (job.lastRun() != null) {
            json.put("lastRun", job.lastRun().toString());
            json.put("latenessMillis", job.latenessNanos() / NANOS_PER_MILLI);
        }
        if (job.lastOutcome() != null) {
            json.put("lastOutcome", job.lastOutcome().label());
            json.put("lastRunMillis", job.lastRunNanos() / NANOS_PER_MILLI);
        }
        if (job.nextRun() != null) {
            json.put("nextRun", job.nextRun().toString());
        }
        json.put("overdueMillis", job.overdueNanos() / NANOS_PER_MILLI);
        json.put("missed", job.missed());
        json.put("failuresInARow", job.failuresInARow());
        return json;
    }
}
