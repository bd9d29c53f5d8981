package dev.pool.core.internal.stats;

import dev.pool.core.internal.support.Heap;
import dev.pool.core.internal.support.OomSafeLock;
import dev.pool.core.stats.Outcome;
import dev.pool.core.stats.RunningTask;
import dev.pool.core.stats.TaskStats;
import dev.pool.core.stats.Timing;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The counts and times of one pool, by task name.
 *
 * <p>Names are numbered as they appear, so that a worker logs a task without touching shared memory. The lock guards
 * what {@link Recorder}s have logged; only readers ever wait for it.
 */
public final class Statistics {
    /** The number of {@link TaskStats#UNNAMED}. */
    public static final int UNNAMED = 0;

    /**
     * All that has been counted, in total and by name.
     *
     * @param submitted how many tasks were submitted
     * @param outcomes how many ended each way
     * @param waitTime how long they waited
     * @param runTime how long they ran
     * @param tasks the same for each name that has had a task
     */
    public record Report(
            long submitted, Map<Outcome, Long> outcomes, Timing waitTime, Timing runTime, List<TaskStats> tasks) {}

    /**
     * What the workers have run, in total.
     *
     * @param succeeded how many tasks succeeded
     * @param count how many returned in any way
     * @param nanos how long those ran
     */
    public record Runs(long succeeded, long count, double nanos) {}

    static {
        Heap.initialize(MethodHandles.lookup(), Recorder.Page.class);
    }

    final ReentrantLock lock = new OomSafeLock();

    private final Queue<Recorder.Page> leftPages = new ConcurrentLinkedQueue<>();
    private final Accounts accounts = new Accounts();

    /** Set before the pool is published, if at all. */
    private @Nullable Origins origins;

    private volatile Runnable heldBack = () -> {};

    /** Starts with nothing counted. */
    public Statistics() {}

    /**
     * Numbers a name.
     *
     * @param name a task's name
     * @return its number, or that of {@link TaskStats#OTHER} once there are too many
     */
    public int number(String name) {
        return accounts.number(name);
    }

    /** Has tasks without a name counted under that of their class. Only for a pool that has had no task yet. */
    public void nameByOrigin() {
        origins = new Origins(accounts);
    }

    /** The number under which a {@code Runnable} or {@code Callable} without a name is counted. */
    public int originOf(Object work) {
        Origins known = origins;
        return known == null ? UNNAMED : known.get(work.getClass());
    }

    /**
     * Tells an observer of each name in use, now and as more appear.
     *
     * @param observer must not throw
     */
    public void observeNames(Consumer<String> observer) {
        accounts.observe(observer);
    }

    /**
     * Reverses {@link #number}.
     *
     * @param name a name's number
     * @return the name
     */
    public String text(int name) {
        return account(name).name;
    }

    Account account(int name) {
        return accounts.all()[name];
    }

    /**
     * Counts a submission.
     *
     * @param name the name's number
     */
    public void countSubmitted(int name) {
        countSubmitted(name, 1);
    }

    public void countSubmitted(int name, long tasks) {
        account(name).countSubmitted(tasks);
    }

    /**
     * Counts an outcome, from a thread that has no recorder.
     *
     * @param name the name's number
     * @param outcome how the task ended
     */
    public void count(int name, Outcome outcome) {
        count(name, outcome, 1);
    }

    public void count(int name, Outcome outcome, long tasks) {
        account(name).count(outcome, tasks);
    }

    /** Lets whoever holds counts back add them before each reading. */
    public void beforeReading(Runnable report) {
        heldBack = report;
    }

    /** {@return a recorder for one worker} */
    public Recorder newRecorder() {
        return new Recorder(this);
    }

    /** Takes a page that will get no more lines. It is folded now if the lock is free, and else by a later holder. */
    void leave(Recorder.Page page) {
        leftPages.add(page);
        if (lock.tryLock()) {
            try {
                foldLeftPages();
            } finally {
                lock.unlock();
            }
        }
    }

    void foldLeftPages() {
        for (Recorder.Page page = leftPages.peek(); page != null; page = leftPages.peek()) {
            page.foldInto(this);
            leftPages.remove();
        }
    }

    /** A page is left before it is replaced, so reading the current ones first misses none. */
    private void foldAll(List<Recorder> recorders) {
        heldBack.run();
        recorders.forEach(recorder -> recorder.page().foldInto(this));
        foldLeftPages();
    }

    /** {@return how many tasks were submitted} */
    public long submitted() {
        return Arrays.stream(accounts.all()).mapToLong(Account::submitted).sum();
    }

    /**
     * Sums the outcomes.
     *
     * @param recorders those of the present workers
     * @return how many tasks have ended
     */
    public long ended(List<Recorder> recorders) {
        lock.lock();
        try {
            foldAll(recorders);
            return Arrays.stream(accounts.all())
                    .flatMapToLong(account -> Arrays.stream(Outcome.values()).mapToLong(account::ended))
                    .sum();
        } finally {
            lock.unlock();
        }
    }

    /** Sums what has run, given the recorders of the present workers. */
    public Runs runs(List<Recorder> recorders) {
        lock.lock();
        try {
            foldAll(recorders);
            long succeeded = 0;
            long count = 0;
            double nanos = 0;
            for (Account account : accounts.all()) {
                succeeded += account.ended(Outcome.SUCCEEDED);
                count += account.runs.count;
                nanos += account.runs.totalNanos;
            }
            return new Runs(succeeded, count, nanos);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Reads everything.
     *
     * @param recorders those of the present workers
     * @param running the tasks that they are running
     * @param now the end of the window of recent times
     * @return the report
     */
    public Report report(List<Recorder> recorders, List<RunningTask> running, long now) {
        int[] runningCount = new int[Accounts.MOST];
        long[] runningNanos = new long[Accounts.MOST];
        for (RunningTask task : running) {
            int name = number(task.name());
            runningCount[name]++;
            runningNanos[name] += task.runNanos();
        }
        Map<Outcome, Long> allOutcomes = new EnumMap<>(Outcome.class);
        Sum allWaits = new Sum();
        Sum allRuns = new Sum();
        long allSubmitted = 0;
        List<TaskStats> tasks = new ArrayList<>();
        lock.lock();
        try {
            foldAll(recorders);
            Account[] all = accounts.all();
            for (int name = 0; name < all.length; name++) {
                Account account = all[name];
                Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
                long ended = 0;
                for (Outcome outcome : Outcome.values()) {
                    long count = account.ended(outcome);
                    outcomes.put(outcome, count);
                    allOutcomes.merge(outcome, count, Long::sum);
                    ended += count;
                }
                long submitted = account.submitted();
                allSubmitted += submitted;
                if (submitted + ended + runningCount[name] > 0) {
                    tasks.add(new TaskStats(
                            account.name,
                            runningCount[name],
                            Math.max(0, submitted - ended - runningCount[name]),
                            Collections.unmodifiableMap(outcomes),
                            allWaits.add(account.waits, now),
                            allRuns.add(account.runs, now),
                            runningNanos[name]));
                }
            }
        } finally {
            lock.unlock();
        }
        return new Report(
                allSubmitted,
                Collections.unmodifiableMap(allOutcomes),
                allWaits.timing(),
                allRuns.timing(),
                List.copyOf(tasks));
    }

    /** The times of all names together. */
    private static final class Sum {
        private final Histogram recent = new Histogram();
        private long count;
        private double totalNanos;

        /** Adds one name's times, and returns them on their own. */
        Timing add(RecentTimes times, long now) {
            Histogram window = times.window(now);
            recent.addAll(window);
            count += times.count;
            totalNanos += times.totalNanos;
            return new Timing(times.count, times.totalNanos, window.percentiles());
        }

        Timing timing() {
            return new Timing(count, totalNanos, recent.percentiles());
        }
    }
}
