package dev.pool.spring.tuning;

import dev.pool.core.settings.PoolSettings;
import java.util.function.UnaryOperator;

/** What a {@link SettingsStack} needs of the executor or scheduler that it has configured. */
public interface RunningPool {
    /** {@return the settings in force} */
    PoolSettings settings();

    /**
     * Changes the settings as {@code PoolExecutor.retune} does, without coming back to the stack.
     *
     * @param change gets the settings in force, and gives the next
     * @return the settings now in force
     */
    PoolSettings retune(UnaryOperator<PoolSettings> change);
}
