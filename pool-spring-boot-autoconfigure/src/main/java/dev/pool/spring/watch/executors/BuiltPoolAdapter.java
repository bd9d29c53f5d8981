package dev.pool.spring.watch.executors;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.QueuedTask;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A bean that the application made with the core's builder. It answers for itself. */
final class BuiltPoolAdapter extends WatchedExecutor {
    private final PoolExecutor pool;
    private final ExecutorView view;

    /** It keeps the name that it was built with, by which other pools know its tasks. */
    BuiltPoolAdapter(PoolExecutor pool, ExecutorView view) {
        super(new Naming(view.name(), "PoolExecutor", view.keyPrefix(), "core-size", "max-size"), pool);
        this.pool = pool;
        this.view = view;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        return view.snapshot();
    }

    @Override
    public List<QueuedTask> queuedTasks(int most, long nanoTime) {
        return view.queuedTasks(most, nanoTime);
    }

    @Override
    public Optional<PoolExecutor> builtPool() {
        return Optional.of(pool);
    }

    @Override
    void resize(Setting size, int threads) {
        pool.retune(now -> now.with(Map.of(size, threads)));
    }
}
