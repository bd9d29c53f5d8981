package dev.pool.core.diagnosis.internal.timeline;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import java.util.Map;

/**
 * The settings that decide how many threads an executor runs. One that tells no maximum has a fixed size.
 *
 * @param growsToMax whether it starts threads beyond the core size while its queue has room
 */
public record Sizes(int core, int max, int queueCapacity, boolean growsToMax) {
    public static Sizes of(ExecutorSnapshot snapshot) {
        Map<Setting, Object> settings = snapshot.settings();
        int core = (int) settings.getOrDefault(Setting.CORE_SIZE, snapshot.threads());
        int capacity = (int) settings.getOrDefault(Setting.QUEUE_CAPACITY, Integer.MAX_VALUE);
        boolean growsToMax =
                settings.getOrDefault(Setting.GROWTH, Growth.QUEUE_FIRST) != Growth.QUEUE_FIRST || capacity == 0;
        return new Sizes(core, (int) settings.getOrDefault(Setting.MAX_SIZE, core), capacity, growsToMax);
    }

    /** How many threads it runs while tasks wait and its queue has room. */
    public int usualThreads() {
        return growsToMax ? max : core;
    }

    public boolean isUnbounded() {
        return queueCapacity == Integer.MAX_VALUE;
    }
}
