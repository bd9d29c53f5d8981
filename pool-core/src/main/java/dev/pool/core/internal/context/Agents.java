package dev.pool.core.internal.context;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Lets Java agents carry their context into our tasks.
 *
 * <p>The agents of OpenTelemetry and TransmittableThreadLocal rewrite the JDK's {@code ThreadPoolExecutor.execute},
 * which our pools never run. So each task is shown to a real JDK pool that has been shut down, and we take whatever
 * reaches its rejection handler.
 */
public final class Agents {
    private static final ThreadLocal<@Nullable Runnable> REJECTED = new ThreadLocal<>();
    private static final Executor JDK_POOL = shutDownPool();

    /** A constant, so that without an agent the compiler removes every test of it. */
    public static final boolean PRESENT = wrapsEveryTask() || hasOpenTelemetry();

    private Agents() {}

    private static Executor shutDownPool() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                0, 1, 0, SECONDS, new SynchronousQueue<>(), (task, executor) -> REJECTED.set(task));
        pool.shutdown();
        return pool;
    }

    /** The task as the JDK's pool would have queued it, if submitted by this thread now. */
    public static Runnable capture(Runnable task) {
        JDK_POOL.execute(task);
        Runnable captured = REJECTED.get();
        REJECTED.set(null);
        return Objects.requireNonNullElse(captured, task);
    }

    private static boolean wrapsEveryTask() {
        Runnable probe = new FutureTask<>(Object::new);
        return capture(probe) != probe;
    }

    /** This one leaves a task alone while there is no trace, so a probe cannot find it. */
    private static boolean hasOpenTelemetry() {
        try {
            Class.forName("io.opentelemetry.javaagent.bootstrap.AgentInitializer", false, null);
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
