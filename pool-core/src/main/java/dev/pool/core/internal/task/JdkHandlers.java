package dev.pool.core.internal.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.settings.PoolSettings;
import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.SettingText;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Translates between our policies and handlers. A built pool takes each of the JDK's four as the policy of the same
 * name, because the handlers themselves drop tasks without ending their futures.
 */
public final class JdkHandlers {
    /** The JDK has no handler for {@code block}. */
    private record BlockPolicy(Supplier<PoolSettings> settings) implements RejectedExecutionHandler {
        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor executor) {
            PoolSettings now = settings.get();
            try {
                if (executor.getQueue().offer(task, NANOSECONDS.convert(now.blockTimeout()), NANOSECONDS)) {
                    return;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            throw new RejectedExecutionException(
                    "Pool " + SettingText.quote(now.name()) + " rejected a task: the wait for room ended.");
        }
    }

    private static final Map<Class<?>, RejectionPolicy> POLICIES = Map.of(
            ThreadPoolExecutor.AbortPolicy.class, RejectionPolicy.ABORT,
            ThreadPoolExecutor.CallerRunsPolicy.class, RejectionPolicy.CALLER_RUNS,
            ThreadPoolExecutor.DiscardPolicy.class, RejectionPolicy.DISCARD,
            ThreadPoolExecutor.DiscardOldestPolicy.class, RejectionPolicy.DISCARD_OLDEST,
            BlockPolicy.class, RejectionPolicy.BLOCK);

    private JdkHandlers() {}

    static RejectedExecutionHandler of(Supplier<PoolSettings> settings) {
        return switch (settings.get().rejectionPolicy()) {
            case ABORT -> new ThreadPoolExecutor.AbortPolicy();
            case CALLER_RUNS -> new ThreadPoolExecutor.CallerRunsPolicy();
            case DISCARD -> new ThreadPoolExecutor.DiscardPolicy();
            case DISCARD_OLDEST -> new ThreadPoolExecutor.DiscardOldestPolicy();
            case BLOCK -> new BlockPolicy(settings);
        };
    }

    /** Returns null for a user's handler, which a subclass of the JDK's is too. */
    public static @Nullable RejectionPolicy policyOf(RejectedExecutionHandler handler) {
        return POLICIES.get(handler.getClass());
    }
}
