package dev.pool.spring.properties;

import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The keys of one pool, each named after its {@code Setting}. The binder and the IDEs' metadata both learn them here.
 * The defaults are for display: a pool takes its own from {@code PoolSettings}, where one may follow from another key.
 *
 * @param coreSize Threads started before any task is queued. By default 8, or max-size if that is lower.
 * @param maxSize Most threads. By default core-size, and at least 1.
 * @param keepAlive How long a thread that may retire stays idle first. Needs a unit.
 * @param queueType Where tasks wait.
 * @param queueCapacity Most waiting tasks; 0 for no queue. By default one for each 8 KB of maximum heap, up to
 *     1,000,000.
 * @param threadNamePrefix Start of each thread's name. For a named pool, by default its name and a dash.
 * @param rejectionPolicy What becomes of a task for which there is no room.
 * @param blockTimeout How long the block policy waits before it rejects. Needs a unit.
 * @param allowCoreThreadTimeout Whether idle core threads retire too. By default they do, unless prestarted or
 *     keep-alive is zero.
 * @param prestart Whether the core threads start with the pool.
 * @param growth When threads beyond core-size start. By default threads-first if max-size is given and queue-capacity
 *     is not. With adaptive the pool finds its own size.
 * @param context What follows a task from the thread that submits it.
 * @param shutdownTimeout How long the pool may drain at shutdown before its tasks are interrupted. By default
 *     spring.lifecycle.timeout-per-shutdown-phase. Needs a unit.
 * @param virtualThreads Whether tasks run on virtual threads, up to max-size at once. Needs Java 21. The default pool
 *     follows spring.threads.virtual.enabled.
 * @param queueTimeout How long a task may wait to start; 0s for no limit. Needs a unit.
 * @param runTimeout How long a task may run before it is interrupted; 0s for no limit. Needs a unit.
 * @param interruptOnCancel Whether cancel(true) on a CompletableFuture of the pool interrupts its task.
 * @param stuckAfter When diagnosis calls a running task stuck. Needs a unit.
 * @param histograms Whether to publish timers with buckets, for percentiles across instances.
 */
@ConfigurationProperties("pool")
public record PoolKeys(
        @DefaultValue("8") Integer coreSize,
        @Nullable Integer maxSize,
        @DefaultValue("60s") Duration keepAlive,
        @DefaultValue("fifo") QueueType queueType,
        @Nullable Integer queueCapacity,
        @DefaultValue("task-") String threadNamePrefix,
        @DefaultValue("abort") RejectionPolicy rejectionPolicy,
        @DefaultValue("30s") Duration blockTimeout,
        @DefaultValue("true") Boolean allowCoreThreadTimeout,
        @DefaultValue("false") Boolean prestart,
        @DefaultValue("queue-first") Growth growth,
        @DefaultValue("mdc") ContextMode context,
        @DefaultValue("30s") Duration shutdownTimeout,
        @DefaultValue("false") Boolean virtualThreads,
        @DefaultValue("0s") Duration queueTimeout,
        @DefaultValue("0s") Duration runTimeout,
        @DefaultValue("false") Boolean interruptOnCancel,
        @DefaultValue("60s") Duration stuckAfter,
        @DefaultValue("false") Boolean histograms) {}
