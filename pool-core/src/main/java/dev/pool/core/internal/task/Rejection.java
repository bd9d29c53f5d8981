package dev.pool.core.internal.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.internal.engine.Admission.Verdict;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.internal.order.Entry;
import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import dev.pool.core.stats.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import org.jspecify.annotations.Nullable;

/** What a built pool does with an entry that admission has refused: the five policies, or the user's handler. */
public final class Rejection {
    private final Engine engine;
    private final Hooks hooks;
    private final TaskRunner runner;
    private final OutcomeRecorder recorder;
    private final TaskErrors errors;
    private final PoolLog log;
    private final DiscardOldest discardOldest;

    @SuppressWarnings("ThreadLocalUsage") // A call concerns this pool alone.
    private final ThreadLocal<@Nullable HandlerCall> handlerCall = new ThreadLocal<>();

    /** The user's handler, which replaces the policy. */
    private volatile @Nullable RejectedExecutionHandler custom;

    /** Set for good by the handler's first call. Until then, no submission need look for one. */
    private volatile boolean handlerCalled;

    public Rejection(
            Engine engine, Hooks hooks, TaskRunner runner, OutcomeRecorder recorder, TaskErrors errors, PoolLog log) {
        this.engine = engine;
        this.hooks = hooks;
        this.runner = runner;
        this.recorder = recorder;
        this.errors = errors;
        this.log = log;
        this.discardOldest = new DiscardOldest(engine, recorder);
    }

    /** An entry whose admission throws, as a user's queue may, is rejected. */
    Verdict tryAdmit(Runnable entry, long now) {
        try {
            return engine.admission.admit(entry, now);
        } catch (Throwable failure) {
            refuse(entry);
            throw failure;
        }
    }

    /** Returns true if the entry is in the pool after all. Otherwise it has its outcome, and this may throw. */
    boolean applyPolicy(Runnable entry, long now, Verdict verdict) {
        RejectedExecutionHandler handler = custom;
        RejectionPolicy policy = engine.settings().rejectionPolicy();
        boolean hasKey = Entry.keyed(entry) != null;
        boolean threadless = verdict == Verdict.NO_THREAD && engine.workerCount() == 0;
        if (handler != null && !hasKey && !threadless) {
            callHandler(handler, entry);
        } else if (verdict == Verdict.CLOSED || threadless) {
            throw reject(entry, verdict, "");
        } else if (policy == RejectionPolicy.CALLER_RUNS && !hasKey) {
            runner.runOnCaller(entry);
        } else if (policy == RejectionPolicy.DISCARD) {
            discard(entry, verdict);
        } else if (policy == RejectionPolicy.DISCARD_OLDEST) {
            admitInPlaceOfOldest(entry, now, verdict);
            return true;
        } else if (policy == RejectionPolicy.BLOCK) {
            admitWhenRoom(entry, now, verdict);
            return true;
        } else {
            throw reject(entry, verdict, "");
        }
        return false;
    }

    private void discard(Runnable entry, Verdict verdict) {
        if (Task.isForeignFuture(entry)) {
            throw reject(entry, verdict, ", and to discard this task would leave its future open");
        }
        recorder.end(entry, Outcome.DISCARDED);
    }

    private void admitInPlaceOfOldest(Runnable entry, long now, Verdict first) {
        Verdict verdict;
        boolean inCallback;
        try {
            inCallback = discardOldest.isInCallback();
            verdict = inCallback ? first : discardOldest.makeRoomFor(() -> engine.admission.admit(entry, now));
        } catch (Throwable failure) {
            refuse(entry);
            throw failure;
        }
        if (verdict != Verdict.ADMITTED) {
            throw reject(
                    entry,
                    verdict,
                    inCallback
                            ? ", and the callback of a discarded task may not discard another"
                            : ", and it has no task to discard in this one's place");
        }
    }

    private void admitWhenRoom(Runnable entry, long now, Verdict first) {
        Duration timeout = engine.settings().blockTimeout();
        boolean ownThread;
        Verdict verdict;
        try {
            ownThread = engine.currentWorker() != null;
            verdict = ownThread ? first : engine.admission.awaitRoom(entry, now, NANOSECONDS.convert(timeout), false);
        } catch (InterruptedException e) {
            try {
                throw reject(entry, first, ", and the wait for room was interrupted");
            } finally {
                Thread.currentThread().interrupt();
            }
        } catch (Throwable failure) {
            refuse(entry);
            throw failure;
        }
        if (ownThread) {
            throw reject(entry, verdict, ", and its own thread cannot wait for room without risking a deadlock");
        }
        if (verdict != Verdict.ADMITTED) {
            refuse(entry);
            throw explain(entry, verdict, ", even after the block-timeout of " + SettingText.of(timeout));
        }
    }

    // ---- Saying no. The count comes first, since the words take memory.

    /** Ends an entry as rejected, unless the handler that gave it back can still try again. */
    void refuse(Runnable entry) {
        HandlerCall call = handlerCalled ? handlerCall.get() : null;
        if (call == null || call.resubmitted != entry) {
            recorder.end(entry, Outcome.REJECTED);
        } else if (handBack(entry)) {
            call.resubmitted = null;
        }
    }

    /** Counts and logs a rejection, and returns it to be thrown. {@code detail} adds to "the pool is full". */
    RejectedExecutionException reject(Runnable entry, Verdict verdict, String detail) {
        refuse(entry);
        return explain(entry, verdict, detail);
    }

    RejectedExecutionException rejectFollowUp(Runnable entry, int depth) {
        refuse(entry);
        return logged(
                entry,
                "it is shutting down, and over " + depth + " tasks in a row have each submitted the next.",
                null);
    }

    /** For a scheduler's job, which has been counted. */
    void rejectJob(Runnable job, String message) {
        RejectedExecutionHandler handler = custom;
        if (handler == null) {
            log.rejected.warn(() -> message, null);
            throw new RejectedExecutionException(message);
        }
        handler.rejectedExecution(job, hooks.executor());
    }

    private RejectedExecutionException explain(Runnable entry, Verdict verdict, String detail) {
        return switch (verdict) {
            case CLOSED -> logged(entry, "it has been shut down.", null);
            case NO_THREAD ->
                logged(entry, "it could not start a thread. See the cause.", engine.workers.startFailure());
            case FULL, ADMITTED -> logged(entry, errors.full(detail), null);
        };
    }

    private RejectedExecutionException logged(Runnable entry, String reason, @Nullable Throwable cause) {
        String message = errors.rejected(entry, reason);
        log.rejected.warn(() -> message, null);
        return new RejectedExecutionException(message, cause);
    }

    // ---- The user's handler.

    /** The entry is counted only afterwards, when it is known whether the handler has queued it again. */
    private void callHandler(RejectedExecutionHandler handler, Runnable entry) {
        if (!handBack(entry)) {
            return;
        }
        HandlerCall call = null;
        try {
            HandlerCall outer = handlerCall.get();
            call = new HandlerCall(entry);
            handlerCalled = true;
            handlerCall.set(call);
            try {
                handler.rejectedExecution(Task.given(entry), hooks.executor());
            } finally {
                handlerCall.set(outer);
            }
        } finally {
            if (call == null || call.resubmitted == null) {
                recorder.count(entry, Outcome.REJECTED);
            }
        }
    }

    /** Makes the entry's future its holder's. Returns false if the entry has ended, and been counted, meanwhile. */
    private static boolean handBack(Runnable entry) {
        return !(entry instanceof Task task) || task.tryEndWaiting(Outcome.REJECTED);
    }

    /** The call of the handler that this thread is in, if that was given {@code task} and still has it. */
    @Nullable
    HandlerCall callHolding(Runnable task) {
        HandlerCall call = handlerCalled ? handlerCall.get() : null;
        return call != null && call.resubmitted == null && Task.given(call.rejected) == task ? call : null;
    }

    // ---- Choosing between policy and handler.

    public RejectedExecutionHandler handler() {
        RejectedExecutionHandler handler = custom;
        return handler != null ? handler : JdkHandlers.of(engine::settings);
    }

    public void setHandler(RejectedExecutionHandler handler) {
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
    public void checkChange(PoolSettings before, PoolSettings after) {
        if (after.rejectionPolicy() == before.rejectionPolicy()) {
            return;
        }
        if (custom != null) {
            throw handlerExcludes(after.name(), after.rejectionPolicy());
        }
        refuseCallerRunsWithKeys(after);
    }

    public static InvalidSettingException handlerExcludes(String pool, Object policy) {
        return new InvalidSettingException(
                pool,
                Setting.REJECTION_POLICY,
                policy,
                "the program has given the pool a rejection handler of its own",
                "Remove rejection-policy or the handler.");
    }

    private void refuseCallerRunsWithKeys(PoolSettings settings) {
        if (errors.keysInUse && settings.rejectionPolicy() == RejectionPolicy.CALLER_RUNS) {
            throw new InvalidSettingException(
                    settings.name(),
                    Setting.REJECTION_POLICY,
                    RejectionPolicy.CALLER_RUNS,
                    "the pool orders tasks by key, and one run by its caller would overtake the others",
                    "Use abort, block, discard or discard-oldest.");
        }
    }

    /** Call for each task with a key. */
    void requireOrderKept() {
        if (custom != null || engine.limits().callerRuns()) {
            throw errors.unfit(
                    "a key",
                    (custom != null ? "its rejection handler" : "caller-runs") + " could run it ahead of its turn",
                    "rejection-policy to abort, block, discard or discard-oldest");
        }
        if (!errors.keysInUse) {
            errors.keysInUse = true;
        }
    }
}
