package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.PoolExecutor;
import dev.pool.core.internal.pool.TaskId;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import dev.pool.spring.tuning.SettingsStack;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Lists a pool's stuck tasks, each with an id by which an operator may interrupt it. */
final class StuckTasks {
    /** With the other changes that operators make. */
    private static final Log LOG = LogFactory.getLog(SettingsStack.class);

    private static final int MOST_LISTED = 10;

    private StuckTasks() {}

    /** Longest first. */
    static List<Map<String, Object>> json(PoolSnapshot pool) {
        return pool.running().stream()
                .filter(task -> !task.endless())
                .takeWhile(task -> Duration.ofNanos(task.runNanos())
                                .compareTo(pool.settings().stuckAfter())
                        > 0)
                .limit(MOST_LISTED)
                .map(task -> json(pool, task))
                .toList();
    }

    private static Map<String, Object> json(PoolSnapshot pool, RunningTask task) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("id", id(pool, task));
        json.put("name", task.name());
        json.put("thread", task.thread().getName());
        json.put("runMillis", task.runNanos() / 1e6);
        return json;
    }

    private static String id(PoolSnapshot pool, RunningTask task) {
        TaskId id = TaskId.of(pool, task);
        return id.threadId() + "-" + Long.toHexString(id.startedAt());
    }

    /** Returns what was done, in words. */
    static String interrupt(PoolExecutor executor, String id, String cause) {
        PoolSnapshot pool = executor.snapshot();
        for (RunningTask task : pool.running()) {
            if (id(pool, task).equals(id) && TaskId.of(pool, task).interruptIn(Internals.of(executor))) {
                String what =
                        quote(task.name()) + " on thread " + quote(task.thread().getName());
                LOG.info("Pool " + quote(pool.name()) + " had a task interrupted " + cause + ": " + what + ", after "
                        + Duration.ofNanos(task.runNanos()).toSeconds() + " s");
                return "interrupted " + what;
            }
        }
        throw Refusal.conflict(
                "Nothing was interrupted: pool " + quote(pool.name()) + " is not running the task " + quote(id)
                        + ". It may have ended.",
                Map.of());
    }
}
