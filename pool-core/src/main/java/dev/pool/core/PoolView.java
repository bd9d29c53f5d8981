package dev.pool.core;

import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.internal.pool.BuiltPool;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.QueuedTask;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A built pool as observers see it. Two views of one pool are equal. */
record PoolView(BuiltPool pool) implements ExecutorView {
    @Override
    public String name() {
        return pool.engine().settings().name();
    }

    @Override
    public ExecutorSnapshot snapshot() {
        return ExecutorSnapshot.of(pool.snapshot());
    }

    @Override
    public String keyPrefix() {
        return pool.keyPrefix();
    }

    @Override
    public List<QueuedTask> queuedTasks(int most, long nanoTime) {
        return pool.queuedTasks(most, nanoTime);
    }

    @Override
    public Optional<List<JobStats>> jobs() {
        return pool.isScheduler() ? Optional.of(pool.schedule().jobs()) : Optional.empty();
    }

    @Override
    public OptionalInt scheduled() {
        return pool.isScheduler() ? OptionalInt.of(pool.schedule().size()) : OptionalInt.empty();
    }

    /** A firing's wait counts from when it was due. */
    @Override
    public Optional<QueuedTask> overdueJob() {
        return pool.isScheduler() ? queuedTasks(1, System.nanoTime()).stream().findFirst() : Optional.empty();
    }
}
