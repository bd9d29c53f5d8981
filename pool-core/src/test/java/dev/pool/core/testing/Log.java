package dev.pool.core.testing;

import dev.pool.core.PoolExecutor;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what one pool logs, and keeps every pool's warnings off the console. */
public final class Log extends Handler {
    private static final Logger LOGGER = Logger.getLogger(PoolExecutor.class.getName());

    private final List<LogRecord> records = new CopyOnWriteArrayList<>();
    private final String subject;

    public Log(String pool) {
        subject = "Pool '" + pool + "'";
        silence();
        LOGGER.addHandler(this);
    }

    public static void silence() {
        LOGGER.setUseParentHandlers(false);
    }

    public List<String> messages() {
        return records.stream().map(LogRecord::getMessage).toList();
    }

    public List<Throwable> causes() {
        return records.stream()
                .map(LogRecord::getThrown)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void publish(LogRecord logged) {
        if (logged.getMessage().startsWith(subject)) {
            records.add(logged);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        LOGGER.removeHandler(this);
    }
}
