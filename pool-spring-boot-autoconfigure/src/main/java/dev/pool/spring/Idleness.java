package dev.pool.spring;

import static dev.pool.core.settings.SettingText.quote;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.pool.core.PoolExecutor;
import dev.pool.core.starter.Internals;
import dev.pool.core.stats.PoolSnapshot;
import dev.pool.core.stats.RunningTask;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells, from outside and by polling, whether pools still have work that is worth waiting for. */
final class Idleness {
    private static final long POLL_MILLIS = 5;

    private Idleness() {}

    /** A task can move from a pool not yet looked at to one already seen idle, but not without being submitted. */
    static <P> boolean allAtOnce(Collection<P> pools, Function<P, PoolLifecycle> lifecycle, Predicate<P> idle) {
        if (!pools.stream().allMatch(idle)) {
            return false;
        }
        long before = submitted(pools.stream().map(lifecycle));
        return pools.stream().allMatch(idle) && submitted(pools.stream().map(lifecycle)) == before;
    }

    private static long submitted(Stream<PoolLifecycle> pools) {
        return pools.flatMap(pool -> pool.executors().stream())
                .mapToLong(executor -> Internals.of(executor).submitted())
                .sum();
    }

    /** Whether every task has ended, but for running ones that are {@code ignored}. */
    static boolean isIdle(PoolExecutor executor, Predicate<RunningTask> ignored) {
        if (executor.isTerminated() || Internals.of(executor).isIdle()) {
            return true;
        }
        PoolSnapshot now = executor.snapshot();
        int running = now.running().size();
        return now.queued() == 0
                && runsOnly(now, ignored)
                && now.submitted() - ended(now) <= running
                && executor.getActiveCount() <= running;
    }

    static boolean runsOnly(PoolSnapshot pool, Predicate<RunningTask> tasks) {
        return !pool.running().isEmpty() && pool.running().stream().allMatch(tasks);
    }

    static long ended(PoolSnapshot pool) {
        return pool.outcomes().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Whether a task cannot return before this thread does: it is this thread's own, or it is in {@code System.exit}. */
    static boolean waitsForCaller(RunningTask task) {
        return task.thread() == Thread.currentThread()
                || Arrays.stream(task.thread().getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                                && frame.getMethodName().equals("exit"));
    }

    /** Adds up, by name, the tasks that are queued or running, but for the caller's own. */
    static Map<String, Integer> unfinished(Collection<PoolExecutor> executors) {
        Map<String, Integer> counts = new TreeMap<>();
        for (PoolExecutor executor : executors) {
            Internals.of(executor).unfinished().forEach((name, count) -> counts.merge(name, count, Integer::sum));
        }
        return counts;
    }

    static String describe(Map<String, Integer> tasks) {
        return tasks.entrySet().stream()
                .map(name -> name.getValue() + " of " + quote(name.getKey()))
                .collect(joining(", "));
    }

    /** Sleeps between two looks. Returns false, and keeps the flag, if this thread is interrupted. */
    static boolean pause() {
        try {
            MILLISECONDS.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
