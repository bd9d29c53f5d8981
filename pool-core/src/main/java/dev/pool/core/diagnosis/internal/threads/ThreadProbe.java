package dev.pool.core.diagnosis.internal.threads;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.internal.threads.ThreadSample.Blocker;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads live threads. Only {@link #stacks} stops any. */
public class ThreadProbe {
    /** Deep enough to reach a controller from under a JDBC driver, and a job's first frame. */
    private static final int DEPTH = 256;

    /** Loaded when the first executor is in trouble. It does not know virtual threads. */
    private static final class Jvm {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    }

    private final Frames frames;

    public ThreadProbe(Frames frames) {
        this.frames = frames;
    }

    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    public static long id(Thread thread) {
        return thread.getId();
    }

    /** The processor time that a thread has used, or -1 if that is unknown. */
    public static long cpuNanos(Thread thread) {
        return Jvm.THREADS.isThreadCpuTimeSupported() ? Jvm.THREADS.getThreadCpuTime(id(thread)) : -1;
    }

    /** How many of the threads wait for another thread, as opposed to computing, sleeping or doing I/O. */
    public static int countParked(List<Thread> threads) {
        @Nullable ThreadInfo[] infos = Jvm.THREADS.getThreadInfo(ids(threads), 0);
        int parked = 0;
        for (int index = 0; index < infos.length; index++) {
            ThreadInfo info = infos[index];
            Object lock = info != null ? info.getLockInfo() : LockSupport.getBlocker(threads.get(index));
            parked += lock != null ? 1 : 0;
        }
        return parked;
    }

    /** A sample without a stack, from two fields of the thread. */
    public ThreadSample state(Thread thread) {
        return sample(thread, thread.getState(), LockSupport.getBlocker(thread), List.of());
    }

    /**
     * Samples with stacks. The platform threads' are taken together, since the JVM pauses once for each call. One more
     * stack may be taken, of the holder of a lock. A thread that moved on meanwhile is left out.
     */
    public Map<Thread, ThreadSample> stacks(List<Thread> threads) {
        Map<Thread, ThreadSample> samples = new HashMap<>();
        if (threads.isEmpty()) {
            return samples;
        }
        List<@Nullable Object> before = new ArrayList<>();
        threads.forEach(thread -> before.add(LockSupport.getBlocker(thread)));
        @Nullable ThreadInfo[] infos = Jvm.THREADS.getThreadInfo(ids(threads), DEPTH);
        List<@Nullable Object> after = new ArrayList<>();
        threads.forEach(thread -> after.add(LockSupport.getBlocker(thread)));
        Map<Long, String> holders = new HashMap<>();
        for (int index = 0; index < infos.length; index++) {
            Thread thread = threads.get(index);
            ThreadInfo info = infos[index];
            ThreadSample sample = info == null
                    ? sampleVirtual(thread)
                    : samplePlatform(info, blocker(info, before.get(index), after.get(index)), holders);
            if (sample != null) {
                samples.put(thread, sample);
            }
        }
        return samples;
    }

    private @Nullable ThreadSample sampleVirtual(Thread thread) {
        Thread.State state = thread.getState();
        Object blocker = LockSupport.getBlocker(thread);
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        return stack.isEmpty() || state != thread.getState() ? null : sample(thread, state, blocker, stack);
    }

    private ThreadSample sample(
            Thread thread, Thread.State state, @Nullable Object blocker, List<StackTraceElement> stack) {
        return new ThreadSample(
                thread.getName(),
                Activity.of(state, blocker, stack),
                new Blocker(System.identityHashCode(blocker), isTimed(state), asFuture(blocker), null),
                frames.site(stack),
                stack);
    }

    private @Nullable ThreadSample samplePlatform(
            ThreadInfo info, @Nullable Object blocker, Map<Long, String> holders) {
        List<StackTraceElement> stack = List.of(info.getStackTrace());
        Thread.State state = info.getThreadState();
        LockInfo lock = info.getLockInfo();
        if (stack.isEmpty()
                || (lock != null
                        && blocker == null
                        && stack.get(0).getMethodName().equals("park"))) {
            return null;
        }
        Activity activity = Activity.of(state, blocker, stack);
        String holder = activity == Activity.LOCKING ? holder(info, holders) : null;
        return new ThreadSample(
                info.getThreadName(),
                activity,
                new Blocker(lock == null ? 0 : lock.getIdentityHashCode(), isTimed(state), asFuture(blocker), holder),
                frames.site(stack),
                stack);
    }

    /** The JVM only describes the object on which a thread was parked, so it is read just before and just after. */
    private static @Nullable Object blocker(ThreadInfo info, @Nullable Object before, @Nullable Object after) {
        LockInfo lock = info.getLockInfo();
        if (lock == null) {
            return null;
        }
        int id = lock.getIdentityHashCode();
        return System.identityHashCode(before) == id ? before : System.identityHashCode(after) == id ? after : null;
    }

    /** Only the first holder's line is looked up. */
    private @Nullable String holder(ThreadInfo waiter, Map<Long, String> holders) {
        String name = waiter.getLockOwnerName();
        if (name == null) {
            return null;
        }
        boolean first = holders.isEmpty();
        return holders.computeIfAbsent(
                waiter.getLockOwnerId(), id -> "thread " + quote(name) + (first ? lineOfHolder(id, waiter) : ""));
    }

    /** Empty if the holder has ended, or has let go and queues for the lock again. */
    private String lineOfHolder(long id, ThreadInfo waiter) {
        ThreadInfo holder = id > 0 ? Jvm.THREADS.getThreadInfo(id, DEPTH) : null;
        if (holder == null || String.valueOf(holder.getLockName()).equals(waiter.getLockName())) {
            return "";
        }
        CallSite site = frames.site(List.of(holder.getStackTrace()));
        return site == null ? "" : " at " + site.line();
    }

    private static long[] ids(List<Thread> threads) {
        return threads.stream().mapToLong(ThreadProbe::id).toArray();
    }

    private static boolean isTimed(Thread.State state) {
        return state == Thread.State.TIMED_WAITING;
    }

    /** The object on which a thread waits for a {@code CompletableFuture} is a future too, but not that one. */
    private static @Nullable Future<?> asFuture(@Nullable Object blocker) {
        return blocker instanceof Future<?> future && blocker.getClass().getNestHost() != CompletableFuture.class
                ? future
                : null;
    }
}
