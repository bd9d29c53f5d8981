package dev.pool.core.internal.engine;

import dev.pool.core.stats.RunState;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The run state and the worker count in one word, so that no worker is added to a pool that has stopped, and no pool
 * ends while it has a worker.
 *
 * <pre>
 *    31    29 28                            0
 *   ┌────────┬───────────────────────────────┐
 *   │ state  │ workers, up to 2^29 − 1       │
 *   └────────┴───────────────────────────────┘
 * </pre>
 *
 * A worker counts from before its thread is made until it has decided to take no more tasks.
 */
final class ControlWord {
    private static final int STATE_SHIFT = 29;
    static final int MOST_WORKERS = (1 << STATE_SHIFT) - 1;

    private static final RunState[] STATES = RunState.values();
    private static final int SHUTDOWN = 1;

    private final AtomicInteger word = new AtomicInteger();

    int read() {
        return word.get();
    }

    static int workers(int word) {
        return word & MOST_WORKERS;
    }

    static RunState state(int word) {
        return STATES[word >>> STATE_SHIFT];
    }

    static boolean isRunning(int word) {
        return word >>> STATE_SHIFT == 0;
    }

    /** STOP or later: no queued task may start. */
    static boolean isStopped(int word) {
        return word >>> STATE_SHIFT > SHUTDOWN;
    }

    /** The winner owes a started thread or a {@link #removeWorker}. The loser reads the word again. */
    boolean tryAddWorker(int seen) {
        return word.compareAndSet(seen, seen + 1);
    }

    /** The winner must take no further task. The loser reads the word again, since it may now be needed. */
    boolean tryRemoveWorker(int seen) {
        return word.compareAndSet(seen, seen - 1);
    }

    void removeWorker() {
        word.decrementAndGet();
    }

    /** Moves to {@code target}, unless the pool is there or further already. */
    void advanceTo(RunState target) {
        int seen = word.get();
        while (state(seen).compareTo(target) < 0 && !word.compareAndSet(seen, pack(target, workers(seen)))) {
            seen = word.get();
        }
    }

    /** The one winner owes the terminated hook and the move to TERMINATED. */
    boolean tryTidy(int seen) {
        return word.compareAndSet(seen, pack(RunState.TIDYING, 0));
    }

    @SuppressWarnings("EnumOrdinal")
    private static int pack(RunState state, int workers) {
        return state.ordinal() << STATE_SHIFT | workers;
    }
}
