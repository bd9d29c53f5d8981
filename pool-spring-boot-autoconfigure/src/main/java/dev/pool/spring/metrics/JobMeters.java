package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolScheduler;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.JobStats;
import dev.pool.spring.PoolTaskExecutor;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The meters of a scheduler's jobs. Their outcomes and times are among the pool's meters by name. */
final class JobMeters {
    private JobMeters() {}

    /** Call for each scheduler that a pool has. The meters follow the pool to the latest. */
    static void register(PoolTaskExecutor pool, PoolScheduler scheduler, MeterRegistry registry) {
        Internals.of(scheduler).schedule().onJobName(job -> {
            // The tag is "task", as on the other meters. Prometheus keeps "job" for itself.
            Tags tags = Tags.of("name", pool.getPoolName(), "task", job);
            Gauge.builder("pool.job.failures", pool, figure(job, JobMeters::failures))
                    .description("Runs in a row that have failed or expired")
                    .tags(tags)
                    .register(registry);
            TimeGauge.builder("pool.job.lateness", pool, NANOSECONDS, figure(job, JobMeters::lateness))
                    .description("How long the job has been due, or else how late it last started")
                    .tags(tags)
                    .register(registry);
            FunctionCounter.builder("pool.job.missed", pool, figure(job, JobStats::missed))
                    .description("Turns of a fixed rate that passed with no run")
                    .tags(tags)
                    .register(registry);
        });
    }

    /** A job that is no longer scheduled is not failing any more. */
    private static long failures(JobStats job) {
        return job.running() || job.nextRun() != null ? job.failuresInARow() : 0;
    }

    private static long lateness(JobStats job) {
        return job.overdueNanos() > 0 ? job.overdueNanos() : job.latenessNanos();
    }

    private static ToDoubleFunction<PoolTaskExecutor> figure(String job, ToLongFunction<JobStats> value) {
        return pool -> {
            JobStats row = Internals.of(pool.getThreadPoolExecutor()).schedule().job(job);
            return row == null ? 0 : value.applyAsLong(row);
        };
    }
}
