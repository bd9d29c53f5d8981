package dev.pool.spring.actuate;

import dev.pool.spring.PoolTaskExecutor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each pool's overrides, which the endpoint and a refresh share. Public only for the auto-configuration. */
public final class Tunings {
    private final Map<String, Tuning> byPool = new ConcurrentHashMap<>();

    /** Starts with nothing overridden. */
    public Tunings() {}

    Tuning of(PoolTaskExecutor pool) {
        return byPool.computeIfAbsent(pool.getPoolName(), name -> new Tuning(pool));
    }
}
