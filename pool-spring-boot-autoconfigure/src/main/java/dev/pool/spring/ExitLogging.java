package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.commons.logging.LogFactory;

/**
 * Keeps the core's warnings in the application's log while the JVM exits, which is when the pools drain. They travel
 * through the JDK's logging, whose own shutdown hook removes every handler, Boot's bridge included, but leaves filters.
 */
final class ExitLogging {
    /** Held here, since the JDK holds a logger only weakly. */
    private static final Logger CORE = Logger.getLogger(PoolExecutor.class.getName());

    private ExitLogging() {}

    static void install() {
        if (CORE.getFilter() == null) {
            CORE.setFilter(ExitLogging::passOrForward);
        }
    }

    private static boolean passOrForward(LogRecord warning) {
        for (Logger logger = CORE; logger != null; logger = logger.getParent()) {
            if (logger.getHandlers().length > 0) {
                return true;
            }
        }
        if (LogFactory.getLog(PoolExecutor.class).isWarnEnabled()) {
            // Under another name, which cannot lead back here.
            LogFactory.getLog(PoolTaskExecutor.class).warn(warning.getMessage(), warning.getThrown());
        }
        return false;
    }
}
