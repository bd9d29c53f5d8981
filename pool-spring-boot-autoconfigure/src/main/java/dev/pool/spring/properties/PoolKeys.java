package dev.pool.spring.properties;

import dev.pool.core.settings.ContextMode;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import java.time.Duration;

/**
 * The keys of a named pool, for IDEs, which complete the keys under a map only from the type of its values. Nothing is
 * bound to it.
 *
 * @param coreSize threads started before any task is queued
 * @param maxSize most threads
 * @param keepAlive how long a thread that may retire stays idle first
 * @param queueType where tasks wait
 * @param queueCapacity most waiting tasks; 0 for no queue
 * @param threadNamePrefix start of each thread's name
 * @param rejectionPolicy what becomes of a task for which there is no room
 * @param blockTimeout how long the block policy waits before it rejects
 * @param allowCoreThreadTimeout whether idle core threads retire too
 * @param prestart whether the core threads start with the pool
 * @param growth when threads beyond core-size start
 * @param context what follows a task from the thread that submits it
 * @param shutdownTimeout how long the pool may drain at shutdown before its tasks are interrupted
 * @param virtualThreads whether tasks run on virtual threads, up to max-size at once
 * @param queueTimeout how long a task may wait to start; 0s for no limit
 * @param runTimeout how long a task may run before it is interrupted; 0s for no limit
 * @param stuckAfter when diagnosis calls a running task stuck
 * @param histograms whether to publish timers with buckets, for percentiles across instances
 */
public record PoolKeys(
        Integer coreSize,
        Integer maxSize,
        Duration keepAlive,
        QueueType queueType,
        Integer queueCapacity,
        String threadNamePrefix,
        RejectionPolicy rejectionPolicy,
        Duration blockTimeout,
        Boolean allowCoreThreadTimeout,
        Boolean prestart,
        Growth growth,
        ContextMode context,
        Duration shutdownTimeout,
        Boolean virtualThreads,
        Duration queueTimeout,
        Duration runTimeout,
        Duration stuckAfter,
        Boolean histograms) {}
