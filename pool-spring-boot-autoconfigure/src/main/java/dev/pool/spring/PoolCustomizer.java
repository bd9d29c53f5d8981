package dev.pool.spring;

import dev.pool.core.PoolBuilder;

/**
 * A bean that gives pools what YAML cannot say: a thread factory, a rejection handler, a queue or listeners.
 *
 * <pre>
 * &#64;Bean
 * PoolCustomizer audit(AuditListener listener) {
 *     return builder -&gt; {
 *         if (builder.name().equals("mail")) {
 *             builder.listener(listener);
 *         }
 *     };
 * }
 * </pre>
 *
 * <p>Customizers run in bean order, after everything else that configures a pool. Boot makes the default pool before
 * most other beans, so one that needs the {@code MeterRegistry} should take an {@code ObjectProvider} of it.
 */
@FunctionalInterface
public interface PoolCustomizer {
    /**
     * Called for each pool just before it is built, and on a scratch builder when its configuration is refreshed.
     *
     * @param builder holds the configured values; its {@linkplain PoolBuilder#name() name} tells the pool
     */
    void customize(PoolBuilder builder);
}
