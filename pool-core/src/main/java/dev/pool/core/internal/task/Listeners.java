package dev.pool.core.internal.task;

import dev.pool.core.PoolListener;
import dev.pool.core.internal.log.PoolLog;
import dev.pool.core.stats.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A built pool's listeners as one, which never throws. It allocates nothing, so a full heap costs no event. */
final class Listeners {
    private final PoolListener[] listeners;
    private final PoolLog log;

    Listeners(List<PoolListener> listeners, PoolLog log) {
        this.listeners = listeners.toArray(PoolListener[]::new);
        this.log = log;
    }

    boolean isEmpty() {
        return listeners.length == 0;
    }

    void beforeExecute(Thread worker, Runnable task) {
        for (PoolListener listener : listeners) {
            try {
                listener.beforeExecute(worker, task);
            } catch (Throwable failure) {
                log.listenerThrew(listener, failure);
            }
        }
    }

    void afterExecute(Runnable task, @Nullable Throwable thrown) {
        for (PoolListener listener : listeners) {
            try {
                listener.afterExecute(task, thrown);
            } catch (Throwable failure) {
                log.listenerThrew(listener, failure);
            }
        }
    }

    void taskTimed(String name, long waitNanos, long runNanos) {
        for (PoolListener listener : listeners) {
            try {
                listener.taskTimed(name, waitNanos, runNanos);
            } catch (Throwable failure) {
                log.listenerThrew(listener, failure);
            }
        }
    }

    void taskEnded(Runnable task, Outcome outcome) {
        for (PoolListener listener : listeners) {
            try {
                listener.taskEnded(task, outcome);
            } catch (Throwable failure) {
                log.listenerThrew(listener, failure);
            }
        }
    }

    void terminated() {
        for (PoolListener listener : listeners) {
            try {
                listener.terminated();
            } catch (Throwable failure) {
                log.listenerThrew(listener, failure);
            }
        }
    }
}
