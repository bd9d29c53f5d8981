package dev.pool.core.internal.pool;

import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Worker;
import dev.pool.core.internal.sizing.Controller;
import dev.pool.core.internal.sizing.Reading;
import dev.pool.core.internal.sizing.Reason;
import dev.pool.core.internal.stats.Statistics;
import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.internal.task.TaskWorkerState;
import dev.pool.core.internal.timer.Alarm;
import dev.pool.core.internal.timer.HandOffAlarm;
import dev.pool.core.internal.timer.Helpers;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.ThreadTarget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Runs an adaptive pool's {@link Controller}: each tick reads the statistics that the workers keep anyway, and puts the
 * answer in force. Ticks run on helper threads that all pools share, since they may start and interrupt threads.
 *
 * <p>An idle pool has no tick pending. The last one asks to be rung for work and then looks for any, and a worker turns
 * active and then looks for that request, so one of the two sees the other.
 */
final class Sizer {
    private static final Executor HELPERS = new Helpers("pool-sizer-", 16);

    /** How many pools in this JVM are {@linkplain Controller#isRival rivals}. */
    private static final AtomicInteger RIVALS = new AtomicInteger();

    private static final long RETRY_NANOS = 100_000_000;
    private static final int MOST_QUEUED_SEARCHED = 1024;

    /** A worker that counts against the target, and how long its task has run. */
    private record Busy(Worker worker, long ageNanos) {}

    private final Engine engine;
    private final Statistics statistics;
    private final Inspection inspection;
    private final Alarm alarm = new HandOffAlarm(HELPERS, this::tick);

    /** Guards all below. It comes before the engine's locks, and no worker or submitter takes it. */
    private final ReentrantLock lock = new OomSafeLock();

    /** Null unless the pool is adaptive. */
    private volatile @Nullable Controller controller;

    private Statistics.Runs counted = new Statistics.Runs(0, 0, 0);
    private long countedAt;
    private int ownRivals;

    Sizer(Engine engine, Statistics statistics, Inspection inspection) {
        this.engine = engine;
        this.statistics = statistics;
        this.inspection = inspection;
    }

    /** Call once the pool is built, and after each change of its settings. */
    void followSettings() {
        lock.lock();
        try {
            PoolSettings settings = engine.settings();
            Controller before = controller;
            if (settings.growth() == Growth.ADAPTIVE) {
                if (before == null) {
                    counted = statistics.runs(Inspection.recorders(engine.workers.list()));
                    countedAt = System.nanoTime();
                    before = Controller.start(engine.workers.active());
                }
                Controller after = before.within(least(settings), settings.maxSize());
                adopt(after);
                schedule(after, true);
            } else if (before != null) {
                adopt(null);
                alarm.cancel();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Null unless these settings are an adaptive pool's. */
    @Nullable
    ThreadTarget describe(PoolSettings settings) {
        if (settings.growth() != Growth.ADAPTIVE) {
            return null;
        }
        Controller known = controller;
        Controller now = (known != null ? known : Controller.start(0)).within(least(settings), settings.maxSize());
        Reason reason = now.reason();
        return new ThreadTarget(now.target(), reason.limit(), reason.sentence());
    }

    private static int least(PoolSettings settings) {
        return Math.max(1, settings.coreSize());
    }

    private void tick() {
        lock.lock();
        try {
            Controller before = controller;
            if (before != null) {
                advance(before);
            }
        } catch (RuntimeException | Error e) {
            alarm.set(System.nanoTime() + RETRY_NANOS);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void advance(Controller before) {
        List<Worker> workers = engine.workers.list();
        List<Busy> busy = busy(workers);
        Reading reading = read(workers, busy, before.target());
        Controller after = before.next(reading);
        busy.stream().limit(after.excuse()).forEach(oldest -> engine.target.excuse(oldest.worker));
        if (reading.backedUp()) {
            excuseHiddenWaits(busy);
        }
        adopt(after);
        schedule(after, busy.isEmpty() && !reading.backedUp() && after.keep() == after.target());
    }

    private void adopt(@Nullable Controller next) {
        int rivals = next != null && next.isRival() ? 1 : 0;
        RIVALS.addAndGet(rivals - ownRivals);
        ownRivals = rivals;
        controller = next;
        engine.target.set(next == null ? 0 : next.keep());
    }

    private void schedule(Controller next, boolean maySleep) {
        if (maySleep) {
            engine.target.ringOnWork(alarm);
            if (!next.isRival() && engine.backlog.isEmpty() && !hasWork()) {
                return;
            }
        }
        alarm.set(System.nanoTime() + next.tickNanos());
    }

    private boolean hasWork() {
        return engine.workers.list().stream().anyMatch(worker -> worker.isActive() && !engine.target.isExcused(worker));
    }

    /** Oldest first. Endless tasks are excused on the way, being no part of sizing. */
    private List<Busy> busy(List<Worker> workers) {
        long now = System.nanoTime();
        List<Busy> busy = new ArrayList<>(workers.size());
        for (Worker worker : workers) {
            TaskWorkerState state = TaskWorkerState.of(worker);
            RunningTask task = state.describe(statistics, now);
            if (task != null && task.endless()) {
                engine.target.excuse(worker);
            } else if (task != null && !state.isInNestedWait() && !engine.target.isExcused(worker)) {
                busy.add(new Busy(worker, task.runNanos()));
            }
        }
        busy.sort(Comparator.comparingLong(Busy::ageNanos).reversed());
        return busy;
    }

    private Reading read(List<Worker> workers, List<Busy> busy, int target) {
        PoolSettings settings = engine.settings();
        Statistics.Runs runs = statistics.runs(Inspection.recorders(workers));
        long now = System.nanoTime();
        long ended = runs.count() - counted.count();
        // A success is logged just before its time. One that is ahead waits for the next reading.
        long succeeded = Math.min(ended, runs.succeeded() - counted.succeeded());
        // Workers back from a nested wait run beside those that made up for them, which is no surplus to drain.
        int running = Math.max(Math.min(busy.size(), target), busy.size() - engine.target.mostWaiting());
        Reading reading = new Reading(
                Math.max(1, now - countedAt),
                succeeded,
                ended - succeeded,
                runs.nanos() - counted.nanos(),
                running,
                busy.isEmpty() ? 0 : busy.get(busy.size() / 2).ageNanos,
                !engine.backlog.isEmpty()
                        && engine.workerCount() >= engine.limits().max(),
                ProcessorUse.isFull(),
                RIVALS.get() - ownRivals,
                least(settings),
                settings.maxSize());
        counted = new Statistics.Runs(counted.succeeded() + succeeded, runs.count(), runs.nanos());
        countedAt = now;
        return reading;
    }

    /**
     * A wait in {@code allOf}, or in a stage that depends on one of our futures, does not pass through the pool. It shows
     * as a worker that is parked in a {@code CompletableFuture} while a task that it submitted, and that somebody
     * depends on, is still queued. Someone else's future does not tell whether anybody does, and is left to the slow growth
     * of a pool in which nothing finishes.
     */
    private void excuseHiddenWaits(List<Busy> busy) {
        List<Worker> parked =
                busy.stream().map(Busy::worker).filter(Sizer::isParkedInAFuture).toList();
        if (!parked.isEmpty()) {
            Set<Long> submitters = inspection.submittersOfAwaited(MOST_QUEUED_SEARCHED);
            parked.stream()
                    .filter(worker -> submitters.contains(worker.thread().getId()))
                    .forEach(engine.target::excuse);
        }
    }

    private static boolean isParkedInAFuture(Worker worker) {
        Object blocker = LockSupport.getBlocker(worker.thread());
        return blocker instanceof CompletableFuture.AsynchronousCompletionTask;
    }
}
