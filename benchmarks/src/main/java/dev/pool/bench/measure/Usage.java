package dev.pool.bench.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** What the JVM's threads and heap have used. */
public final class Usage {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Usage() {}

    public static long cpuOfThisThread() {
        return THREADS.getCurrentThreadCpuTime();
    }

    /** Nanoseconds, over the live threads that are younger than this one: a pool's workers and its helpers. */
    public static long cpuOfStartedThreads() {
        long self = Thread.currentThread().getId();
        return sum(THREADS.getThreadCpuTime(
                Arrays.stream(THREADS.getAllThreadIds()).filter(id -> id > self).toArray()));
    }

    /** Bytes, over all live threads. */
    public static long allocated() {
        return sum(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds()));
    }

    public static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** A thread that has just ended reads as -1. */
    private static long sum(long[] perThread) {
        return Arrays.stream(perThread).filter(used -> used > 0).sum();
    }
}
