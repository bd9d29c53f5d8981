package dev.pool.bench.contestant;

import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.dromara.dynamictp.core.aware.AwareManager;
import org.dromara.dynamictp.core.executor.DtpExecutor;
import org.dromara.dynamictp.core.executor.OrderedDtpExecutor;
import org.dromara.dynamictp.core.support.ExecutorWrapper;
import org.jboss.threads.EnhancedQueueExecutor;

/** The other pools, each with whatever slows it down and is not under test switched off. */
final class Peers {
    private Peers() {}

    static OpenPool jdkLinked(int workers) {
        return OpenPool.of(jdk(workers, new LinkedBlockingQueue<>(Terms.CAPACITY)));
    }

    static OpenPool jdkArray(int workers) {
        return OpenPool.of(jdk(workers, new ArrayBlockingQueue<>(Terms.CAPACITY)));
    }

    /** Unlike ours, this queue has no bound and does not pay for arrival order among equals. */
    static OpenPool jdkPriority(int workers) {
        ExecutorService pool = jdk(workers, new PriorityBlockingQueue<>(Terms.CAPACITY));
        return new OpenPool(pool, (number, task) -> pool.execute(new Ranked(Terms.priority(number), task)));
    }

    static OpenPool forkJoin(int workers) {
        return OpenPool.of(new ForkJoinPool(workers, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true));
    }

    /** With no limit it keeps no count of its queue. Its statistics are off by default. */
    static OpenPool jboss(int workers) {
        return OpenPool.of(new EnhancedQueueExecutor.Builder()
                .setMaximumPoolSize(workers)
                .setCorePoolSize(workers)
                .setQueueLimited(false)
                .setRegisterMBean(false)
                .build());
    }

    static OpenPool jetty(int workers) {
        return OpenPool.of(new JettyService(workers));
    }

    /** Through reflection, since the module compiles on Java 17. */
    static OpenPool virtual() throws ReflectiveOperationException {
        return OpenPool.of((ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
    }

    /** The simple registry is Micrometer's cheapest that records. */
    static OpenPool monitored(OpenPool pool) {
        return OpenPool.of(ExecutorServiceMetrics.monitor(new SimpleMeterRegistry(), pool.executor(), "bench"));
    }

    static OpenPool dynamicTpLinked(int workers) {
        return dynamicTp(workers, new LinkedBlockingQueue<>(Terms.CAPACITY));
    }

    static OpenPool dynamicTpArray(int workers) {
        return dynamicTp(workers, new ArrayBlockingQueue<>(Terms.CAPACITY));
    }

    /** Left unregistered, so it times nothing, while ours does. */
    static OpenPool dynamicTpOrdered(int workers) {
        OrderedDtpExecutor pool = new OrderedDtpExecutor(
                workers, workers, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(Terms.CAPACITY));
        quieten(pool);
        return new OpenPool(pool, (number, task) -> pool.execute(task, Terms.key(number)));
    }

    /** Registering is what turns its timing of tasks on. */
    private static OpenPool dynamicTp(int workers, BlockingQueue<Runnable> queue) {
        DtpExecutor pool = new DtpExecutor(workers, workers, 0, TimeUnit.SECONDS, queue);
        quieten(pool);
        AwareManager.register(new ExecutorWrapper(pool));
        return OpenPool.of(pool);
    }

    private static void quieten(DtpExecutor pool) {
        pool.setThreadPoolName("bench");
        pool.setNotifyEnabled(false);
    }

    private static ExecutorService jdk(int workers, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(workers, workers, 0, TimeUnit.SECONDS, queue);
    }

    private record Ranked(int priority, Runnable task) implements Runnable, Comparable<Ranked> {
        @Override
        public void run() {
            task.run();
        }

        @Override
        public int compareTo(Ranked other) {
            return Integer.compare(other.priority, priority);
        }
    }
}
