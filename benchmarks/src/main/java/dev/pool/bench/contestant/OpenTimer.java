package dev.pool.bench.contestant;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.core.PoolExecutor;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** A contestant's running scheduler. */
public interface OpenTimer extends AutoCloseable {
    /** Every contestant takes this as it is, so none pays for an adapter. */
    interface Action extends Runnable, TimerTask {
        @Override
        default void run(Timeout timeout) {
            run();
        }
    }

    /** Returns what {@link #cancel} takes. */
    Object set(Action action, long nanos);

    boolean cancel(Object timer);

    @Override
    void close() throws InterruptedException;

    static OpenTimer of(Contestant contestant, int workers) {
        return switch (contestant) {
            case SCHEDULER ->
                new Service(PoolExecutor.builder("bench")
                        .coreSize(workers)
                        .maxSize(workers)
                        .queueCapacity(2_000_000)
                        .buildScheduler());
            case JDK_SCHEDULER -> {
                ScheduledThreadPoolExecutor jdk = new ScheduledThreadPoolExecutor(workers);
                jdk.setRemoveOnCancelPolicy(true);
                yield new Service(jdk);
            }
            // It has the interface from Java 25 on.
            case FORK_JOIN_SCHEDULER -> new Service((ScheduledExecutorService) new ForkJoinPool(workers));
            case NETTY_WHEEL -> new Wheel(new HashedWheelTimer());
            default -> throw new IllegalArgumentException(contestant.title + " is not a scheduler.");
        };
    }

    record Service(ScheduledExecutorService service) implements OpenTimer {
        @Override
        public Future<?> set(Action action, long nanos) {
            return service.schedule(action, nanos, NANOSECONDS);
        }

        @Override
        public boolean cancel(Object timer) {
            return ((Future<?>) timer).cancel(false);
        }

        @Override
        public void close() throws InterruptedException {
            service.shutdownNow();
            OpenPool.of(service).close();
        }
    }

    record Wheel(HashedWheelTimer wheel) implements OpenTimer {
        @Override
        public Object set(Action action, long nanos) {
            return wheel.newTimeout(action, nanos, NANOSECONDS);
        }

        @Override
        public boolean cancel(Object timer) {
            return ((Timeout) timer).cancel();
        }

        @Override
        public void close() {
            wheel.stop();
        }
    }
}
