package dev.pool.core.internal.timer;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What {@link AccidentsTest} runs in JVMs of their own. A scenario fails by throwing. */
final class Accidents {
    private static final long HOUR = 3_600_000_000_000L;

    private static volatile Object @Nullable [] hog;

    /** Needs memory to ring. */
    private static final class Counting extends Alarm implements Runnable {
        final AtomicInteger count = new AtomicInteger();

        volatile byte[] garbage = {};

        @Override
        protected void ring() {
            garbage = new byte[garbage.length + 10_000];
            run();
        }

        @Override
        public void run() {
            count.incrementAndGet();
        }
    }

    private Accidents() {}

    public static void main(String[] arguments) throws Exception {
        pause(0);
        switch (arguments[0]) {
            case "full-heap" -> fullHeap();
            case "first-use" -> firstUseInAFullHeap();
            case "no-threads" -> noThreads();
            case "ends" -> ends();
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** Moving, cancelling, cascading and ringing all happen for the first time while the heap is full. */
    private static void fullHeap() {
        Counting[] alarms = new Counting[1_000];
        for (int i = 0; i < alarms.length; i++) {
            alarms[i] = new Counting();
        }
        Helpers helpers = new Helpers("helper-", 2);
        Counting job = new Counting();
        int queued = 0;
        alarms[0].set(System.nanoTime() + HOUR);
        fillHeap();
        for (Counting alarm : alarms) {
            alarm.set(System.nanoTime() + HOUR);
            alarm.cancel();
            alarm.set(Alarm.dueIn(System.nanoTime(), 20_000_000));
        }
        for (int i = 0; i < 10; i++) {
            try {
                helpers.execute(job);
                queued++;
            } catch (OutOfMemoryError notQueued) {
                pause(1);
            }
        }
        pause(200);
        hog = null;
        helpers.execute(job);
        int jobs = queued + 1;
        await("every job runs once", () -> job.count.get() == jobs);
        await("every alarm rings once", () -> List.of(alarms).stream().allMatch(alarm -> alarm.count.get() == 1));
    }

    private static void firstUseInAFullHeap() {
        fillHeap();
        boolean failed = false;
        try {
            new Counting().set(System.nanoTime());
        } catch (OutOfMemoryError expected) {
            failed = true;
        }
        hog = null;
        check(failed, "the heap was full");
        Counting alarm = new Counting();
        Counting job = new Counting();
        fillHeap();
        boolean started = alarm.set(System.nanoTime());
        hog = null;
        check(!started, "set says that it has no thread");
        check(job.set(System.nanoTime() + HOUR), "the next set starts it");
        new Helpers("helper-", 1).execute(job);
        await("both work", () -> alarm.count.get() == 1 && job.count.get() == 1);
    }

    /** Stacks are huge and the address space is limited, so a handful of threads are all that can start. */
    private static void noThreads() throws InterruptedException {
        Counting alarm = new Counting();
        Counting job = new Counting();
        Helpers helpers = new Helpers("helper-", 2);
        Semaphore gate = new Semaphore(0);
        List<Thread> hogs = new ArrayList<>();
        try {
            while (hogs.size() < 100) {
                Thread thread = new Thread(gate::acquireUninterruptibly);
                thread.setDaemon(true);
                thread.start();
                hogs.add(thread);
            }
        } catch (OutOfMemoryError expected) {
            check(!alarm.set(System.nanoTime()), "set says that it has no thread");
        }
        check(hogs.size() < 100, "threads ran out");
        gate.release();
        await("a later set starts the timer", () -> new Counting().set(System.nanoTime()));
        helpers.execute(job);
        await("the first alarm rings", () -> alarm.count.get() == 1);
        check(job.count.get() == 0, "no helper could start");
        gate.release(hogs.size());
        for (Thread thread : hogs) {
            thread.join();
        }
        await("the job runs unprompted", () -> job.count.get() == 1);
    }

    private static void ends() {
        Counting reports = new Counting();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> reports.run());
        Counting distant = new Counting();
        distant.set(System.nanoTime() + HOUR);
        AlarmTest.alarm(() -> {
                    throw new StackOverflowError();
                })
                .set(System.nanoTime());
        await("what an alarm throws is reported", () -> reports.count.get() == 1);
        Thread.setDefaultUncaughtExceptionHandler(null);
        pause(1_300); // Into the timer's long sleep.
        check(hasTimerThread(), "the thread stays for a pending alarm");
        distant.cancel();
        await("the thread ends", () -> !hasTimerThread());
        distant.set(System.nanoTime());
        await("a new thread rings", () -> distant.count.get() == 1);
    }

    private static boolean hasTimerThread() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().startsWith("pool-timer-"));
    }

    private static void fillHeap() {
        for (int size = 1 << 16; size > 0; ) {
            try {
                Object[] more = new Object[size];
                more[0] = hog;
                hog = more;
            } catch (OutOfMemoryError full) {
                size /= 16;
            }
        }
    }

    private static void pause(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        do {
            LockSupport.parkNanos(end - System.nanoTime());
        } while (end - System.nanoTime() > 0);
    }

    private static void await(String what, BooleanSupplier condition) {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            check(tries < 3_000, what);
            pause(10);
        }
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("Expected that " + what);
        }
    }
}
