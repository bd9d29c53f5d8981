package dev.pool.spring.actuate;

import dev.pool.core.diagnosis.Finding;
import dev.pool.spring.PoolTaskExecutor;
import dev.pool.spring.Pools;
import dev.pool.spring.watch.PoolWatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The pools' health, in terms of neither Boot. DOWN takes the whole app out of service, which moves its load to the
 * other instances, so it is kept for the one fault from which a pool cannot recover: a lasting deadlock. Watched
 * executors have no part in it, since adding the starter must not change an app's health.
 *
 * @param details by pool name
 */
record Verdict(String status, Map<String, Object> details) {
    static Verdict of(Pools pools, PoolWatcher watcher) {
        boolean down = false;
        Map<String, Object> details = new LinkedHashMap<>();
        for (PoolTaskExecutor pool : pools.all()) {
            List<Finding> findings = watcher.findings(pool.getPoolName());
            down |= findings.stream().anyMatch(Finding::lasting);
            details.put(
                    pool.getPoolName(),
                    Map.of("findings", findings.stream().map(PoolJson::brief).toList()));
        }
        return new Verdict(down ? "DOWN" : "UP", details);
    }
}
