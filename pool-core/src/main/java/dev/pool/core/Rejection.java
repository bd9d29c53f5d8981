package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.Admission.Verdict;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Statistics;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import org.jspecify.annotations.Nullable;

/** What a built pool does with an entry that admission has refused: the five policies, or the user's handler. */
final class Rejection {
    /** How far discard-oldest looks past other people's futures for a task that it may drop. */
    private static final int DROP_SEARCH = 1000;

    private final BuiltPool pool;
    private final Engine engine;
    private final PoolExecutor owner;

    /** The user's handler, which replaces the policy. */
    private volatile @Nullable RejectedExecutionHandler custom;

    /** Set for good by the first task with a key. */
    private volatile boolean keyed;

    Rejection(BuiltPool pool, PoolExecutor owner, @Nullable RejectedExecutionHandler custom) {
        this.pool = pool;
        this.engine = pool.engine;
        this.owner = owner;
        this.custom = custom;
    }

    /** Returns true if the entry is in the pool after all. Otherwise it has its outcome, and this may throw. */
    boolean admitsAfterAll(Runnable entry, long now, Verdict verdict) {
        RejectedExecutionHandler handler = custom;
        boolean hasKey = Task.keyed(entry) != null;
        if (handler != null && !hasKey && !isThreadless(verdict)) {
            pool.end(entry, Outcome.REJECTED);
            handler.rejectedExecution(Task.given(entry), owner);
            return false;
        }
        if (verdict == Verdict.CLOSED || isThreadless(verdict)) {
            throw reject(entry, verdict, "");
        }
        return switch (engine.settings().rejectionPolicy()) {
            case ABORT -> throw reject(entry, verdict, "");
            case CALLER_RUNS -> {
                if (hasKey) {
                    throw reject(entry, verdict, "");
                }
                runOnCaller(entry);
                yield false;
            }
            case DISCARD -> {
                if (Task.isForeignFuture(entry)) {
                    throw reject(entry, verdict, ", and to discard this task would leave its future open");
                }
                pool.end(entry, Outcome.DISCARDED);
                warnIfBare(entry);
                yield false;
            }
            case DISCARD_OLDEST -> admitInPlaceOfOldest(entry, now);
            case BLOCK -> admitWhenRoom(entry, now, verdict);
        };
    }

    private boolean isThreadless(Verdict verdict) {
        return verdict == Verdict.NO_THREAD && Control.workers(engine.control.read()) == 0;
    }

    private void runOnCaller(Runnable entry) {
        if (entry instanceof Task task) {
            task.runUnqueued();
            return;
        }
        try {
            entry.run();
        } catch (ReportedFailure reported) {
            // Its own thrower has seen to it.
        } finally {
            pool.ledger.count(null, Statistics.UNNAMED, entry, Outcome.CALLER_RAN);
        }
    }

    private boolean admitInPlaceOfOldest(Runnable entry, long now) {
        while (true) {
            boolean dropped = dropOldest();
            Verdict verdict = pool.tryAdmit(entry, now);
            if (verdict == Verdict.ADMITTED) {
                return true;
            }
            if (!dropped || verdict == Verdict.CLOSED || isThreadless(verdict)) {
                throw reject(entry, verdict, ", and it has no task to discard in this one's place");
            }
        }
    }

    /**
     * Returns whether to try admission again: a task was dropped, or other threads have just emptied the queue. One that
     * is over a lowered capacity gives up nothing, since one drop would make no room.
     */
    private boolean dropOldest() {
        PoolSettings settings = engine.settings();
        if (settings.queueType() != QueueType.CUSTOM && engine.backlog.size() > settings.queueCapacity()) {
            return false;
        }
        int passed = 0;
        for (Walk walk = engine.backlog.walk(); passed < DROP_SEARCH && walk.hasNext(); ) {
            Runnable oldest = walk.next();
            if (Task.isForeignFuture(oldest)) {
                passed++;
            } else if (pool.evict(walk, Outcome.DISCARDED)) {
                warnIfBare(oldest);
                return true;
            } else if (engine.backlog.hasRoom()) {
                return true; // Another thread took it, which made room just as well.
            }
        }
        // A user's queue may refuse tasks while it is empty, so an empty one proves no race.
        return passed == 0 && settings.queueCapacity() > 0 && settings.queueType() != QueueType.CUSTOM;
    }

    private void warnIfBare(Runnable entry) {
        if (!(entry instanceof Task)) {
            pool.ledger.alerts.dropped.raise(() -> Endings.discarded(pool, entry), null);
        }
    }

    private boolean admitWhenRoom(Runnable entry, long now, Verdict first) {
        Worker self = Worker.current();
        if (self != null && self.engine == engine) {
            throw reject(entry, first, ", and its own thread cannot wait for room without risking a deadlock");
        }
        Duration timeout = engine.settings().blockTimeout();
        Verdict verdict;
        try {
            verdict = engine.admission.awaitRoom(entry, now, NANOSECONDS.convert(timeout), false);
        } catch (InterruptedException e) {
            RejectedExecutionException rejection = reject(entry, first, ", and the wait for room was interrupted");
            Thread.currentThread().interrupt();
            throw rejection;
        } catch (Throwable fromQueue) {
            pool.end(entry, Outcome.REJECTED);
            throw fromQueue;
        }
        if (verdict != Verdict.ADMITTED) {
            throw reject(entry, verdict, ", even after the block-timeout of " + SettingText.of(timeout));
        }
        return true;
    }

    /** Counts and logs the rejection, and returns it for the caller to throw. */
    RejectedExecutionException reject(Runnable entry, Verdict verdict, String detail) {
        pool.end(entry, Outcome.REJECTED);
        String message = Endings.rejected(pool, entry, verdict, detail);
        pool.ledger.alerts.rejected.raise(() -> message, null);
        return new RejectedExecutionException(
                message, verdict == Verdict.NO_THREAD ? engine.workers.startFailure : null);
    }

    // ---- Choosing between policy and handler.

    RejectedExecutionHandler handler() {
        RejectedExecutionHandler handler = custom;
        return handler != null ? handler : JdkHandlers.of(engine.settings().rejectionPolicy());
    }

    void setHandler(RejectedExecutionHandler handler) {
        RejectionPolicy policy = JdkHandlers.policyOf(handler);
        if (policy == null) {
            custom = handler;
            return;
        }
        engine.retune(settings -> {
            PoolSettings next = settings.with(Map.of(Setting.REJECTION_POLICY, policy));
            refuseCallerRunsWithKeys(next);
            return next;
        });
        custom = null;
    }

    /** Refuses a new policy that would be ignored, or that would break the order of keys. */
    void checkChange(PoolSettings before, PoolSettings after) {
        if (after.rejectionPolicy() == before.rejectionPolicy()) {
            return;
        }
        if (custom != null) {
            throw handlerExcludes(after.name(), after.rejectionPolicy());
        }
        refuseCallerRunsWithKeys(after);
    }

    static InvalidSettingException handlerExcludes(String pool, Object policy) {
        return new InvalidSettingException(
                pool,
                Setting.REJECTION_POLICY,
                policy,
                "the program has given the pool a rejection handler of its own",
                "Remove rejection-policy or the handler.");
    }

    private void refuseCallerRunsWithKeys(PoolSettings settings) {
        if (keyed && settings.rejectionPolicy() == RejectionPolicy.CALLER_RUNS) {
            throw new InvalidSettingException(
                    settings.name(),
                    Setting.REJECTION_POLICY,
                    RejectionPolicy.CALLER_RUNS,
                    "the pool orders tasks by key, and one run by its caller would overtake the others",
                    "Use abort, block, discard or discard-oldest.");
        }
    }

    boolean hasKeys() {
        return keyed;
    }

    /** Call for each task with a key. */
    void requireOrderKept() {
        if (custom != null || engine.limits.callerRuns()) {
            throw new IllegalArgumentException(pool.ledger.alerts.subject + " cannot take a task with a key: "
                    + (custom != null ? "its rejection handler" : "caller-runs")
                    + " could run it ahead of its turn. Set " + pool.keyPrefix
                    + "rejection-policy to abort, block, discard or discard-oldest.");
        }
        if (!keyed) {
            keyed = true;
        }
    }
}
