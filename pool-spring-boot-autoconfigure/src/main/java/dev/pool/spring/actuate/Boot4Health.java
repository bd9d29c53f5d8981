package dev.pool.spring.actuate;

import dev.pool.spring.Pools;
import dev.pool.spring.watch.PoolWatcher;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** The pools' health on Boot 4. */
public final class Boot4Health implements HealthIndicator {
    private final Pools pools;
    private final PoolWatcher watcher;

    /**
     * For the auto-configuration.
     *
     * @param pools the pools
     * @param watcher their watcher
     */
    public Boot4Health(Pools pools, PoolWatcher watcher) {
        this.pools = pools;
        this.watcher = watcher;
    }

    @Override
    public Health health() {
        Verdict verdict = Verdict.of(pools, watcher);
        return Health.status(verdict.status()).withDetails(verdict.details()).build();
    }
}
