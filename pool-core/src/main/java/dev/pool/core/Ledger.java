package dev.pool.core;

import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.Recorder;
import dev.pool.core.stats.Statistics;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a built pool's tasks are accounted for: its statistics, its listeners and its log. */
final class Ledger {
    final Statistics statistics = new Statistics();
    final UnreadFailures unread = new UnreadFailures();
    final Alerts alerts;

    /** Null if there are none. */
    final @Nullable PoolListener listener;

    Ledger(String pool, List<PoolListener> listeners) {
        this.alerts = new Alerts(pool);
        this.listener = listeners.isEmpty() ? null : new Listeners(listeners, alerts);
    }

    /** Counts an outcome, on the worker's own recorder if this thread is one. Call it once for each task. */
    void count(@Nullable Worker worker, int name, Runnable given, Outcome outcome) {
        if (worker != null) {
            recorder(worker.desk).record(name, outcome);
        } else {
            statistics.count(name, outcome);
        }
        if (listener != null) {
            listener.taskEnded(given, outcome);
        }
    }

    void observeNames(Consumer<String> observer) {
        statistics.observeNames(name -> {
            try {
                observer.accept(name);
            } catch (Throwable failure) {
                alerts.listenerThrew(observer, failure);
            }
        });
    }

    Recorder recorder(Desk desk) {
        Recorder recorder = desk.recorder;
        if (recorder == null) {
            recorder = statistics.newRecorder();
            desk.recorder = recorder;
        }
        return recorder;
    }
}
