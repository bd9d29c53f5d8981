package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.settings.RejectionPolicy;
import dev.pool.core.settings.SettingText;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Translates between our policies and handlers. A built pool takes each of the JDK's four as the policy of the same
 * name, because the handlers themselves drop tasks without ending their futures.
 */
final class JdkHandlers {
    /** The JDK has no handler for {@code block}. */
    private static final class BlockPolicy implements RejectedExecutionHandler {
        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor executor) {
            var settings = ((PoolExecutor) executor).settings();
            try {
                if (executor.getQueue().offer(task, NANOSECONDS.convert(settings.blockTimeout()), NANOSECONDS)) {
                    return;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            throw new RejectedExecutionException(
                    "Pool " + SettingText.quote(settings.name()) + " rejected a task: the wait for room ended.");
        }
    }

    private JdkHandlers() {}

    static RejectedExecutionHandler of(RejectionPolicy policy) {
        return switch (policy) {
            case ABORT -> new ThreadPoolExecutor.AbortPolicy();
            case CALLER_RUNS -> new ThreadPoolExecutor.CallerRunsPolicy();
            case DISCARD -> new ThreadPoolExecutor.DiscardPolicy();
            case DISCARD_OLDEST -> new ThreadPoolExecutor.DiscardOldestPolicy();
            case BLOCK -> new BlockPolicy();
        };
    }

    /** Returns null for a user's handler, which a subclass of the JDK's is too. */
    static @Nullable RejectionPolicy policyOf(RejectedExecutionHandler handler) {
        for (RejectionPolicy policy : RejectionPolicy.values()) {
            if (of(policy).getClass() == handler.getClass()) {
                return policy;
            }
        }
        return null;
    }
}
