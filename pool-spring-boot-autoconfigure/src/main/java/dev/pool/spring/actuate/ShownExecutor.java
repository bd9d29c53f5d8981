package dev.pool.spring.actuate;

import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.spring.tuning.SettingsStack;
import dev.pool.spring.watch.executors.SizeOverrides;
import dev.pool.spring.watch.executors.WatchedExecutor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What the endpoint reads and changes of an executor, be it ours or watched. */
sealed interface ShownExecutor {
    ExecutorView view();

    /** The settings that a request may change. */
    List<Setting> live(ExecutorSnapshot now);

    /** The overridden settings, each with the value to which it would return. */
    Map<Setting, Object> overridden();

    void override(Map<Setting, Object> values, String cause);

    void restore(String cause);

    record Ours(ExecutorView view, SettingsStack stack) implements ShownExecutor {
        @Override
        public List<Setting> live(ExecutorSnapshot now) {
            PoolSnapshot pool = Objects.requireNonNull(now.pool());
            return Arrays.stream(Setting.values())
                    .filter(pool.settings()::isLive)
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
