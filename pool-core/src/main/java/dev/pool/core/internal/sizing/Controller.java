package dev.pool.core.internal.sizing;

import dev.pool.core.stats.ThreadTarget.Limit;

/**
 * Chooses a pool's size from its readings. It is immutable: {@link #next} returns the controller for the next tick.
 *
 * <p>The search for the best size is a hill climb on throughput; see {@link Phase}. Measuring takes finished tasks, so
 * this class watches for what the search would see too late or never:
 *
 * <ul>
 *   <li>Far fewer tasks end than should, and the running ones are old. It {@linkplain Braking brakes}.
 *   <li>No task ends at all. It {@linkplain #excuse excuses} workers, to let one more task start at a time.
 *   <li>The pool keeps up. It keeps the size for the next burst, and {@linkplain #keep lets go} of spare threads.
 * </ul>
 *
 * Every time here is a floor for quick tasks, or else a multiple of the tasks' own length.
 */
public final class Controller {
    private static final int FIRST_SIZE = 2;

    private static final long SHORTEST_TICK_NANOS = 5_000_000;
    private static final long CALM_TICK_NANOS = 25_000_000;
    private static final long LONGEST_TICK_NANOS = 250_000_000;

    /** A reading visits every worker, and this keeps that to about a hundredth of a processor. */
    private static final long TICK_NANOS_PER_THREAD = 10_000;

    private static final double STALL_NANOS = 500e6;
    private static final double TRIM_NANOS = 1e9;

    /**
     * The pool's recent past.
     *
     * @param backedUp whether it was at the last tick
     * @param taskNanos how long a task takes, or 0 before any has ended
     * @param slump whether they have suddenly become slower
     * @param silentNanos how long it has been backed up with no task ending and no worker excused
     * @param stalled whether a worker has been excused since a task last ended
     * @param calmNanos how long it has kept up since spare threads were last let go
     * @param calmRunNanos how long its tasks ran in that time
     */
    private record Recent(
            boolean backedUp,
            double taskNanos,
            Slump slump,
            double silentNanos,
            boolean stalled,
            double calmNanos,
            double calmRunNanos) {}

    private final Phase phase;
    private final Recent recent;
    private final int excuse;
    private final int keep;

    private Controller(Phase phase, Recent recent, int excuse, int keep) {
        this.phase = phase;
        this.recent = recent;
        this.excuse = excuse;
        this.keep = keep;
    }

    /**
     * Makes the controller of a pool of which nothing is known.
     *
     * @param running how many tasks it is running, which is where the search begins
     * @return the controller, which knows no limits until {@link #within} or {@link #next}
     */
    public static Controller start(int running) {
        int size = Math.max(FIRST_SIZE, running);
        return new Controller(
                Holding.afresh(size, Reason.starting(size)), new Recent(false, 0, Slump.NONE, 0, false, 0, 0), 0, size);
    }

    /**
     * Takes one reading.
     *
     * @param tick what happened since the last
     * @return the controller that knows it
     */
    public Controller next(Reading tick) {
        Phase from = within(tick.min(), tick.max()).phase;
        return tick.backedUp() && recent.backedUp ? underLoad(from, tick) : keepingUp(from, tick);
    }

    /**
     * Follows a change of the limits.
     *
     * @param min the lowest target allowed, at least 1
     * @param max the highest
     * @return this, or one that searches afresh if a size that it is using is no longer allowed
     */
    public Controller within(int min, int max) {
        int base = phase instanceof Braking ? phase.size() : phase.base().size();
        int trial = phase instanceof Trying trying ? trying.trial().size() : base;
        if (Math.min(base, trial) >= min && Math.max(base, trial) <= max) {
            return this;
        }
        int size = Math.max(min, Math.min(max, base));
        return new Controller(Holding.afresh(size, Reason.starting(size)), recent, 0, size);
    }

    private Controller underLoad(Phase from, Reading tick) {
        Slump slump = recent.slump.next(from, tick);
        Measurement base = from.base();
        Phase to = slump.isDeep(base.size(), tick)
                ? new Braking(base, slump.usualNanos(), base.size()).cut(tick)
                : from.next(tick);
        double taskNanos = taskNanos(tick);
        double silent = tick.ended() > 0 ? 0 : recent.silentNanos + tick.nanos();
        boolean stalls = silent > Math.max(STALL_NANOS, 3 * taskNanos) * (tick.processorsFull() ? 10 : 1);
        boolean stalled = stalls || (recent.stalled && tick.ended() == 0);
        boolean braked = from instanceof Braking && !(to instanceof Braking);
        int surplus = tick.running() - to.size();
        return new Controller(
                to,
                new Recent(true, taskNanos, slump, stalls ? 0 : silent, stalled, 0, 0),
                Math.max(0, stalls ? surplus + 1 : braked ? surplus : 0),
                to.size());
    }

    private Controller keepingUp(Phase from, Reading tick) {
        Phase to = from.rest(tick);
        double taskNanos = taskNanos(tick);
        double calm = recent.calmNanos + tick.nanos();
        double calmRun = recent.calmRunNanos + tick.runNanos();
        int threads = to.size();
        if (calm > Math.max(TRIM_NANOS, 10 * taskNanos) && !tick.backedUp()) {
            // Random arrivals seldom need more than the mean and three standard deviations.
            double busy = calmRun / calm;
            threads = Math.min(threads, tick.clamp(Math.max(tick.running(), busy + 3 * Math.sqrt(busy)) + 1));
            calm = 0;
            calmRun = 0;
        }
        return new Controller(
                to, new Recent(tick.backedUp(), taskNanos, Slump.NONE, 0, false, calm, calmRun), 0, threads);
    }

    /** A moving average that one straggler can raise only so far. */
    private double taskNanos(Reading tick) {
        if (tick.ended() == 0) {
            return recent.taskNanos;
        }
        double latest = tick.runNanos() / tick.ended();
        double usual = recent.taskNanos;
        return usual == 0 ? latest : usual + (Math.min(latest, 8 * usual) - usual) / 8;
    }

    /** {@return how many tasks may run at once, apart from those of excused workers} */
    public int target() {
        return phase.size();
    }

    /** {@return how many threads to keep until the next tick: the target, or fewer to make idle ones retire} */
    public int keep() {
        return keep;
    }

    /** {@return how many workers, longest-running first, should now stop counting until their tasks end} */
    public int excuse() {
        return excuse;
    }

    /** {@return when the next reading is due} */
    public long tickNanos() {
        if (keep < target()) {
            return SHORTEST_TICK_NANOS;
        }
        boolean searching = recent.backedUp
                && !(phase instanceof Holding holding && holding.step().hasSettled());
        long floor = Math.max(searching ? SHORTEST_TICK_NANOS : CALM_TICK_NANOS, target() * TICK_NANOS_PER_THREAD);
        return Math.min(LONGEST_TICK_NANOS, Math.max(floor, (long) recent.taskNanos / 4));
    }

    /** {@return whether the pool may be competing with others for what its tasks use} */
    public boolean isRival() {
        return recent.backedUp && !recent.stalled && phase.reason().limit() != Limit.MAX_SIZE;
    }

    /** {@return why the target is what it is} */
    public Reason reason() {
        if (!recent.backedUp) {
            return Reason.keepingUp(target());
        }
        return recent.stalled ? Reason.stalled(target()) : phase.reason();
    }
}
