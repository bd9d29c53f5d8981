package dev.pool.core.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.RejectionPolicy;

/**
 * The settings in force, with what every task reads of them unpacked. One reference publishes them all together.
 *
 * @param target the number of threads that {@link Engine#limitTo} asked for, or 0
 * @param max the most workers: the target, held between the two sizes, or else the maximum size
 * @param wanted below this many workers, a queued task with no idle worker calls for a new one
 */
public record Limits(
        PoolSettings settings,
        int target,
        int core,
        int max,
        int wanted,
        boolean coreRetires,
        boolean callerRuns,
        long keepAliveNanos,
        long queueTimeoutNanos,
        long runTimeoutNanos) {

    static Limits of(PoolSettings settings, int target) {
        int most = Math.min(settings.maxSize(), ControlWord.MOST_WORKERS);
        int core = Math.min(settings.coreSize(), most);
        int max = target == 0 ? most : Math.max(core, Math.min(target, most));
        return new Limits(
                settings,
                target,
                core,
                max,
                target != 0 || settings.growth() == Growth.THREADS_FIRST ? max : Math.max(1, core),
                settings.allowCoreThreadTimeout(),
                settings.rejectionPolicy() == RejectionPolicy.CALLER_RUNS,
                NANOSECONDS.convert(settings.keepAlive()),
                NANOSECONDS.convert(settings.queueTimeout()),
                NANOSECONDS.convert(settings.runTimeout()));
    }

    /** Whether an idle worker, one of {@code workers}, retires after the keep-alive time. */
    boolean retiresIdle(int workers) {
        return coreRetires || workers > core;
    }

    /** Whether a waiting worker might now have to retire sooner than it would have under {@code before}. */
    boolean retiresSoonerThan(Limits before) {
        return core < before.core
                || max < before.max
                || keepAliveNanos < before.keepAliveNanos
                || (coreRetires && !before.coreRetires);
    }
}
