package dev.pool.core;

import dev.pool.core.stats.Outcome;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A built pool's listeners as one, which never throws. */
final class Listeners implements PoolListener {
    private final List<PoolListener> listeners;
    private final Alerts alerts;

    Listeners(List<PoolListener> listeners, Alerts alerts) {
        this.listeners = List.copyOf(listeners);
        this.alerts = alerts;
    }

    @Override
    public void beforeExecute(Thread worker, Runnable task) {
        tell(listener -> listener.beforeExecute(worker, task));
    }

    @Override
    public void afterExecute(Runnable task, @Nullable Throwable thrown) {
        tell(listener -> listener.afterExecute(task, thrown));
    }

    @Override
    public void taskTimed(String name, long waitNanos, long runNanos) {
        tell(listener -> listener.taskTimed(name, waitNanos, runNanos));
    }

    @Override
    public void taskEnded(Runnable task, Outcome outcome) {
        tell(listener -> listener.taskEnded(task, outcome));
    }

    @Override
    public void terminated() {
        tell(PoolListener::terminated);
    }

    private void tell(Consumer<PoolListener> event) {
        for (PoolListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (Throwable failure) {
                alerts.listenerThrew(listener, failure);
            }
        }
    }
}
