package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The values on which a write rests. Its sender has seen these, and the write is refused if it would replace another.
 * A write that states none is never refused here. The caller holds the executor's lock from the check to the write.
 */
record Premises(Map<Setting, Object> was) {
    /** A setting that already has the wanted value loses nothing. */
    void checkOverride(ShownExecutor executor, Map<Setting, Object> wanted) {
        check(executor, was.keySet(), wanted);
    }

    /** An override that the sender does not name is one that it has not seen. */
    void checkRestore(ShownExecutor executor) {
        if (!was.isEmpty()) {
            Map<Setting, Object> configured = executor.overridden();
            check(executor, configured.keySet(), configured);
        }
    }

    private void check(ShownExecutor executor, Set<Setting> settings, Map<Setting, Object> wanted) {
        Map<Setting, Object> stale = new EnumMap<>(Setting.class);
        stale.putAll(executor.view().snapshot().settings());
        stale.entrySet()
                .removeIf(now -> !settings.contains(now.getKey())
                        || Objects.equals(now.getValue(), was.get(now.getKey()))
                        || Objects.equals(now.getValue(), wanted.get(now.getKey())));
        if (!stale.isEmpty()) {
            String changes = stale.entrySet().stream()
                    .map(now -> describe(now.getKey(), now.getValue()))
                    .collect(Collectors.joining(", "));
            throw Refusal.conflict(
                    "Pool " + quote(executor.view().name()) + " is left as it is, since it was changed meanwhile: "
                            + changes + ".",
                    Map.of(
                            "setting",
                            stale.keySet().iterator().next().camelKey(),
                            "current",
                            PoolJson.settings(stale)));
        }
    }

    private String describe(Setting setting, Object now) {
        Object seen = was.get(setting);
        return setting.key() + " is now " + SettingText.of(now)
                + (seen == null ? "" : " and not " + SettingText.of(seen));
    }
}
