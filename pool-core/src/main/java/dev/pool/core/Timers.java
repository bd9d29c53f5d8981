package dev.pool.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pool.core.internal.support.PoolThreads;
import dev.pool.core.settings.Growth;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The background work of all pools, on daemon threads that exist only while there is some. */
final class Timers {
    private static final ScheduledThreadPoolExecutor CLOCK =
            new ScheduledThreadPoolExecutor(1, PoolThreads.daemons("pool-timer-"));

    static {
        CLOCK.setMaximumPoolSize(1); // Or one that is started just as another ends may get a twin.
        CLOCK.setKeepAliveTime(1, SECONDS);
        CLOCK.allowCoreThreadTimeOut(true);
        // Loads what the first timeout will need, so that it is not late. A throw here would disable the class for
        // good.
        tryScheduleBrief(() -> handOff(() -> {}), 0);
    }

    /** Grows whenever all its threads are busy, so one slow errand delays no other. */
    private static final class Errands {
        static final Executor POOL = PoolExecutor.builder("pool-errands")
                .coreSize(0)
                .maxSize(10_000)
                .growth(Growth.THREADS_FIRST)
                .queueCapacity(Integer.MAX_VALUE)
                .keepAlive(Duration.ofSeconds(1))
                .threadFactory(PoolThreads.daemons("pool-errand-"))
                .build();
    }

    private Timers() {}

    /** Runs {@code action} later, off the timer thread. Returns false if the JVM can start no thread to wait for it. */
    static boolean trySchedule(Runnable action, long nanos) {
        return tryScheduleBrief(() -> handOff(action), nanos);
    }

    /** The same on the one timer thread, so {@code action} must be brief, and pass users' code to {@link #handOff}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static boolean tryScheduleBrief(Runnable action, long nanos) {
        try {
            CLOCK.schedule(action, nanos, NANOSECONDS);
            return true;
        } catch (OutOfMemoryError noThread) {
            return false;
        }
    }

    static void handOff(Runnable errand) {
        try {
            Errands.POOL.execute(errand);
        } catch (RejectedExecutionException noThread) {
            errand.run();
        }
    }
}
