package dev.pool.spring.watch.executors;

import dev.pool.core.settings.Growth;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The request pool of Tomcat's main connector. Its acceptor and poller have threads of their own. */
final class TomcatAdapter extends WatchedExecutor {
    private final AbstractProtocol<?> protocol;
    private final ThreadPoolExecutor pool;
    private final QueueCapacity capacity;

    private TomcatAdapter(AbstractProtocol<?> protocol, ThreadPoolExecutor pool) {
        super(new Naming("tomcat", "Tomcat", "server.tomcat.threads.", "min-spare", "max"), pool);
        this.protocol = protocol;
        this.pool = pool;
        this.capacity = new QueueCapacity(pool.getQueue());
    }

    /** Null until it has started, and if it runs requests on virtual threads or on an executor that it was given. */
    static @Nullable WatchedExecutor of(Object tomcat) {
        // Not getConnector(), which adds one if there is none, as while Boot holds them back during startup.
        Connector[] connectors = ((Tomcat) tomcat).getService().findConnectors();
        return connectors.length > 0
                        && connectors[0].getProtocolHandler() instanceof AbstractProtocol<?> protocol
                        && protocol.getMaxThreads() > 0
                        && protocol.getExecutor() instanceof ThreadPoolExecutor pool
                ? new TomcatAdapter(protocol, pool)
                : null;
    }

    @Override
    public ExecutorSnapshot snapshot() {
        Map<Setting, Object> settings = new EnumMap<>(Setting.class);
        settings.put(Setting.CORE_SIZE, pool.getCorePoolSize());
        settings.put(Setting.MAX_SIZE, pool.getMaximumPoolSize());
        settings.put(Setting.KEEP_ALIVE, Duration.ofMillis(pool.getKeepAliveTime(TimeUnit.MILLISECONDS)));
        settings.put(Setting.QUEUE_CAPACITY, capacity.get());
        settings.put(Setting.GROWTH, Growth.THREADS_FIRST);
        return new ExecutorSnapshot(
                JdkPoolAdapter.state(pool),
                System.nanoTime(),
                settings,
                pool.getPoolSize(),
                pool.getActiveCount(),
                pool.getLargestPoolSize(),
                pool.getQueue().size(),
                null,
                pool.getCompletedTaskCount(),
                null);
    }

    /** The protocol's name is quoted, and gains the port that it found after its threads were named. */
    @Override
    public List<Thread> threads() {
        String name = protocol.getName().replace("\"", "").replaceFirst("(-auto-\\d+)-\\d+$", "$1");
        return LiveThreads.numbered(name + "-exec-");
    }

    @Override
    public boolean isIdle(List<StackTraceElement> stack) {
        return isIn(stack, ".ThreadPoolExecutor", "getTask");
    }

    @Override
    public Optional<String> server() {
        return Optional.of(type());
    }

    @Override
    void resize(Setting size, int threads) {
        if (size == Setting.CORE_SIZE) {
            protocol.setMinSpareThreads(threads);
        } else {
            protocol.setMaxThreads(threads);
        }
    }
}
