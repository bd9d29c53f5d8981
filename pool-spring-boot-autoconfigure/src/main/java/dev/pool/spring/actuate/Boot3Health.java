package dev.pool.spring.actuate;

import dev.pool.spring.Pools;
import dev.pool.spring.watch.PoolWatcher;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;

/** The pools' health on Boot 3. */
public final class Boot3Health implements HealthIndicator {
    private final Pools pools;
    private final PoolWatcher watcher;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools
     * @param watcher their watcher
     */
    public Boot3Health(Pools pools, PoolWatcher watcher) {
        this.pools = pools;
        this.watcher = watcher;
    }

    @Override
    public Health health() {
        Verdict verdict = Verdict.of(pools, watcher);
        return Health.status(verdict.status()).withDetails(verdict.details()).build();
    }
}
