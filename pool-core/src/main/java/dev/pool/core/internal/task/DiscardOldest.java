package dev.pool.core.internal.task;

import dev.pool.core.internal.engine.Admission;
import dev.pool.core.internal.engine.Engine;
import dev.pool.core.internal.engine.Termination;
import dev.pool.core.internal.order.Backlog;
import dev.pool.core.internal.order.BacklogIterator;
import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.QueueType;
import dev.pool.core.stats.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The policy that makes room for an entry by dropping the one that has waited longest. */
final class DiscardOldest {
    /** How far it looks past other people's futures for a task that it may drop. */
    private static final int MOST_PASSED = 1000;

    private final Engine engine;
    private final OutcomeRecorder recorder;

    /** Set while this thread runs the callbacks of dropped tasks. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Boolean> announcing = new ThreadLocal<>();

    DiscardOldest(Engine engine, OutcomeRecorder recorder) {
        this.engine = engine;
        this.recorder = recorder;
    }

    /** A callback that retried in another task's place would start that one's retry, and so on through the queue. */
    boolean isInCallback() {
        return announcing.get() != null;
    }

    /**
     * Drops entries and repeats {@code admission} while that may help. The dropped ones' callbacks run last, so that they
     * cannot take the room.
     */
    Admission.Verdict makeRoomFor(Supplier<Admission.Verdict> admission) {
        List<Runnable> dropped = new ArrayList<>(2);
        try (Termination.Hold hold = engine.termination.hold()) {
            try {
                while (true) {
                    boolean madeRoom = dropOldest(dropped);
                    Admission.Verdict verdict = admission.get();
                    boolean full = verdict == Admission.Verdict.FULL
                            || (verdict == Admission.Verdict.NO_THREAD && engine.workerCount() > 0);
                    if (!madeRoom || !full) {
                        return verdict;
                    }
                }
            } finally {
                announce(dropped);
            }
        }
    }

    /**
     * Returns whether to try admission again: a task was dropped, or other threads have just emptied the queue. One that
     * is over a lowered capacity gives up nothing, since one drop would make no room.
     */
    private boolean dropOldest(List<Runnable> dropped) {
        PoolSettings settings = engine.settings();
        Backlog backlog = engine.backlog;
        if (settings.queueType() != QueueType.CUSTOM && backlog.size() > settings.queueCapacity()) {
            return false;
        }
        int passed = 0;
        for (BacklogIterator entries = backlog.iterator(); passed < MOST_PASSED && entries.hasNext(); ) {
            Runnable entry = entries.next();
            if (Task.isForeignFuture(entry) || (entry instanceof Task task && task.scheduled)) {
                passed++;
            } else if (tryDrop(entries, dropped) || backlog.hasRoom()) {
                return true; // If another thread took it, that made room just as well.
            }
        }
        // A user's queue may refuse tasks while it is empty, so an empty one proves no race.
        return passed == 0 && settings.queueCapacity() > 0 && settings.queueType() != QueueType.CUSTOM;
    }

    /** The list grows first, while nothing is yet owed. */
    private boolean tryDrop(BacklogIterator entries, List<Runnable> dropped) {
        Runnable oldest = entries.last();
        dropped.add(oldest);
        boolean removed = false;
        try {
            removed = entries.tryRemove();
            return removed;
        } finally {
            if (removed) {
                engine.afterFreeing();
            } else {
                dropped.remove(dropped.size() - 1);
            }
        }
    }

    private void announce(List<Runnable> dropped) {
        try {
            announcing.set(true);
        } finally {
            for (int i = 0; i < dropped.size(); i++) {
                recorder.end(dropped.get(i), Outcome.DISCARDED);
            }
            announcing.remove();
        }
    }
}
