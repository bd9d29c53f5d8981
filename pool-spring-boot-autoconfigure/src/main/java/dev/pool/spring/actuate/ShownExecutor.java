package dev.pool.spring.actuate;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.spring.tuning.SettingsStack;
import dev.pool.spring.watch.executors.SizeOverrides;
import dev.pool.spring.watch.executors.WatchedExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What the endpoint reads and changes of an executor, be it ours or watched. */
sealed interface ShownExecutor {
    ExecutorView view();

    /** The settings that a request may change. */
    List<Setting> live(ExecutorSnapshot now);

    /** The overridden settings, each with the value to which it would return. */
    Map<Setting, Object> overridden();

    void override(Map<Setting, Object> values, String cause);

    void restore(String cause);

    /** The executor, if it is a built pool. */
    Optional<PoolExecutor> builtPool();

    /** The monitor that every change of its settings holds. */
    Object lock();

    record Ours(PoolExecutor pool, SettingsStack stack) implements ShownExecutor {
        @Override
        public ExecutorView view() {
            return pool.view();
        }

        @Override
        public Optional<PoolExecutor> builtPool() {
            return Optional.of(pool);
        }

        @Override
        public Object lock() {
            return stack;
        }

        @Override
        public List<Setting> live(ExecutorSnapshot now) {
            return Arrays.stream(Setting.values())
                    .filter(Objects.requireNonNull(now.pool()).settings()::isLive)
                    .toList();
        }

        @Override
        public Map<Setting, Object> overridden() {
            return stack.overridden();
        }

        @Override
        public void override(Map<Setting, Object> values, String cause) {
            stack.override(values, cause);
        }

        @Override
        public void restore(String cause) {
            stack.restore(cause);
        }
    }

    record Watched(WatchedExecutor view, SizeOverrides sizes) implements ShownExecutor {
        @Override
        public Optional<PoolExecutor> builtPool() {
            return view.builtPool();
        }

        @Override
        public Object lock() {
            return sizes;
        }

        @Override
        public List<Setting> live(ExecutorSnapshot now) {
            return view.live();
        }

        @Override
        public Map<Setting, Object> overridden() {
            return sizes.overridden();
        }

        @Override
        public void override(Map<Setting, Object> values, String cause) {
            sizes.override(values, cause);
        }

        @Override
        public void restore(String cause) {
            sizes.restore(cause);
        }
    }
}
