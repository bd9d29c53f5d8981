package dev.pool.spring;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * The wait for one pool during one stop or shutdown: the time spent so far, and the pool's end. A second thread shares it
 * if that calls the pool's {@code shutdown()} meanwhile.
 */
final class PoolWait {
    private static final Log log = LogFactory.getLog(PoolTaskExecutor.class);

    /** When the log first says what shutdown waits for. The process may be killed before the timeout. */
    private static final Duration NOTICE_AFTER = Duration.ofSeconds(2);

    final PoolLifecycle pool;

    private final Duration phaseTimeout;

    private final AtomicBoolean givenUp = new AtomicBoolean();

    private volatile boolean endlessInterrupted;
    private volatile boolean interrupted;

    /** Written by {@link #charge} alone, as is all below. */
    private volatile Duration waited = Duration.ZERO;

    /** For how long only ignored tasks have run while no task ended. */
    private volatile Duration stalled = Duration.ZERO;

    private long ended;
    private long chargedUntil = System.nanoTime();
    private boolean noticed;

    PoolWait(PoolLifecycle pool, Duration phaseTimeout) {
        this.pool = pool;
        this.phaseTimeout = phaseTimeout;
    }

    /** Interrupts the endless tasks, and limits the depth of follow-ups. */
    void beginDrain() {
        pool.executors().forEach(executor -> Internals.of(executor).beginDrain());
        endlessInterrupted = true;
    }

    /** Whether waiting could achieve no more. A queue behind tasks that will not return never moves. */
    boolean isOver() {
        return interrupted || isIdle() || stalled.compareTo(ShutdownLimits.GRACE) >= 0;
    }

    boolean isIdle() {
        return pool.executors().stream().allMatch(executor -> Idleness.isIdle(executor, this::isIgnored));
    }

    /** An endless task is waited for only in the moment after its interrupt. */
    private boolean isIgnored(RunningTask task) {
        return task.endless()
                ? !endlessInterrupted || waited.compareTo(ShutdownLimits.GRACE) >= 0
                : Idleness.waitsForCaller(task);
    }

    boolean isOverdue() {
        return waited.compareTo(pool.limits().drain(phaseTimeout)) >= 0;
    }

    /** Whether a task that was running when the wait began still is. */
    boolean runsEarlierTask() {
        return running().anyMatch(task -> task.runNanos() > waited.toNanos() && !isIgnored(task));
    }

    private Stream<RunningTask> running() {
        return pool.executors().stream().flatMap(executor -> executor.snapshot().running().stream());
    }

    /** Counts the time since a {@link System#nanoTime} as spent waiting, unless it has been counted already. */
    synchronized void charge(long since) {
        long until = System.nanoTime();
        Duration time = Duration.ofNanos(Math.min(until - since, until - chargedUntil));
        chargedUntil = until;
        List<PoolSnapshot> busy = pool.executors().stream()
                .filter(executor -> !Idleness.isIdle(executor, this::isIgnored))
                .map(PoolExecutor::snapshot)
                .toList();
        if (!busy.isEmpty() || !pool.limits().drainsForPeriod()) {
            waited = waited.plus(time);
        }
        long endedNow = busy.stream().mapToLong(Idleness::ended).sum();
        boolean held = !busy.isEmpty() && busy.stream().allMatch(now -> Idleness.runsOnly(now, this::isIgnored));
        stalled = held && endedNow == ended ? stalled.plus(time) : Duration.ZERO;
        ended = endedNow;
        if (!noticed && !busy.isEmpty() && waited.compareTo(NOTICE_AFTER) >= 0) {
            noticed = true;
            log.info("Pool " + quote(pool.name()) + " is still waited for: "
                    + Idleness.describe(Idleness.unfinished(pool.executors())) + "." + loopHint());
        }
    }

    /** Points the task that has run throughout the wait, if there is one, to the mark for loops. */
    private String loopHint() {
        return running()
                .filter(task -> task.runNanos() > waited.toNanos() && !task.endless() && !isIgnored(task))
                .findFirst()
                .map(task -> " If " + quote(task.name())
                        + " is a loop that runs until it is stopped, mark it @PoolTask(endless = true).")
                .orElse("");
    }

    /** Gives up on the tasks that are left, once, and says so. Returns whether they were interrupted just now. */
    boolean giveUp(boolean startupFailed) {
        if (isIdle() || givenUp.getAndSet(true)) {
            return false;
        }
        String advice = startupFailed
                ? ""
                : isOver()
                        ? " They were queued behind a task that cannot return before the shutdown ends."
                        : " " + pool.limits().advice(pool.keyPrefix(), phaseTimeout) + loopHint();
        interrupted = pool.limits().interrupts();
        Map<String, Integer> left = interrupted ? interrupt() : Idleness.unfinished(pool.executors());
        int count = left.values().stream().mapToInt(Integer::intValue).sum();
        if (count > 0) {
            log.warn("Pool " + quote(pool.name()) + " left " + count + (count == 1 ? " task" : " tasks")
                    + " unfinished "
                    + (startupFailed ? "when startup failed" : "after " + waited.toMillis() + "ms of shutdown")
                    + ": " + Idleness.describe(left) + ". "
                    + (interrupted
                            ? "Running tasks were interrupted and futures cancelled."
                            : "They go on for as long as the JVM does.")
                    + advice);
        }
        return interrupted;
    }

    private Map<String, Integer> interrupt() {
        Map<String, Integer> left = new TreeMap<>();
        for (PoolExecutor executor : pool.executors()) {
            executor.shutdownNowAndCancel().forEach((name, count) -> left.merge(name, count, Integer::sum));
        }
        return left;
    }

    /** Gives the tasks that were interrupted at {@code since}, by {@link System#nanoTime}, their time to return. */
    void awaitReturn(long since) {
        Duration allowed = pool.limits().afterInterrupt();
        while (!allowed.isZero() && !isIdle()) {
            if (Duration.ofNanos(System.nanoTime() - since).compareTo(allowed) >= 0 || !Idleness.pause()) {
                log.warn("Pool " + quote(pool.name()) + " still runs "
                        + running().count() + " of its tasks, which have not answered the interrupt.");
                return;
            }
        }
    }
}
