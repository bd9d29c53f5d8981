package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.timeline.ObservationWindow;
import dev.pool.core.diagnosis.internal.timeline.Sizes;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.diagnosis.internal.timeline.Timeline.Throughput;
import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.ThreadTarget;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether more threads would help a saturated executor, and how many.
 *
 * @param window the time in which it was saturated
 * @param task what holds the threads, as a sentence would name it
 */
record SizeAdvice(ExecutorView view, Timeline timeline, ObservationWindow window, String task) {
    private static final double HEADROOM = 1.2;

    /** Beyond this factor an estimate says little: something else would give way first. */
    private static final int LARGEST_STEP = 10;

    /** Growth by this factor is a fair trial, and has failed if it gained less than this part of what it promised. */
    private static final double TRIAL_GROWTH = 1.25;

    private static final double TRIAL_GAIN = 0.2;

    /** The settings to raise for an executor to run that many threads without filling its queue first. */
    static String keys(ExecutorView view, ExecutorSnapshot now, int threads) {
        Sizes sizes = Sizes.of(now);
        if (sizes.growsToMax()) {
            return view.keyPrefix() + view.key(Setting.MAX_SIZE);
        }
        boolean both = threads > sizes.max() && now.settings().containsKey(Setting.MAX_SIZE);
        return view.keyPrefix() + view.key(Setting.CORE_SIZE) + (both ? " and " + view.key(Setting.MAX_SIZE) : "");
    }

    /** Why no finding may advise more threads, if there is a reason. */
    static Optional<String> objection(Timeline timeline, @Nullable Bottleneck bottleneck) {
        if (bottleneck != null && bottleneck.remedy() != null) {
            return Optional.of(bottleneck.remedy());
        }
        ThreadTarget target = timeline.now().target();
        if (target != null && target.limit() != ThreadTarget.Limit.MAX_SIZE) {
            return Optional.of("The pool chooses its own size. " + target.reason());
        }
        if (bottleneck != null
                && usefulThreads(timeline, bottleneck) <= timeline.now().active()) {
            return Optional.of("More threads would not help: these already fill "
                    + Words.count(timeline.latest().processors(), "processor") + ".");
        }
        return failedTrial(timeline);
    }

    private static double usefulThreads(Timeline timeline, Bottleneck bottleneck) {
        return Math.floor(timeline.latest().processors() / bottleneck.computing());
    }

    /** A limit that no stack shows, such as the database's own, shows when threads are added and nothing is gained. */
    private static Optional<String> failedTrial(Timeline timeline) {
        Throughput before = timeline.beforeGrowth();
        int threads = timeline.now().threads();
        if (before == null || threads < TRIAL_GROWTH * before.threads()) {
            return Optional.empty();
        }
        double promised = before.perSecond() * (threads - before.threads()) / before.threads();
        return timeline.heldFor(Timeline.TREND / 2, then -> then.queued() > 0 && then.threads() == threads)
                .map(since -> since.perSecond(since.finished()))
                .filter(rate -> rate - before.perSecond() < TRIAL_GAIN * promised)
                .map(rate -> "More threads would not help: " + threads + " finish " + Words.rate(rate) + ", and "
                        + before.threads() + " finished " + Words.rate(before.perSecond())
                        + ". The limit is in what they wait for.");
    }

    String forSaturation(@Nullable Bottleneck bottleneck) {
        String remedy = bottleneck == null ? null : bottleneck.remedy();
        Sizes sizes = Sizes.of(window.last());
        ThreadTarget target = window.last().target();
        if (target != null && window.threadsWereBusy()) {
            return target.reason() + " " + byLimit(target.limit(), remedy);
        }
        boolean mayAdapt = window.last().pool() != null && target == null && sizes.queueCapacity() > 0;
        return bySize(bottleneck)
                + (mayAdapt && remedy == null
                        ? " With " + view.keyPrefix() + view.key(Setting.GROWTH)
                                + "=adaptive the pool finds its own size."
                        : "");
    }

    /** An adaptive pool has tried other sizes, so nothing is estimated. */
    private String byLimit(ThreadTarget.Limit limit, @Nullable String remedy) {
        String otherwise = remedy != null ? remedy : "Submit less, or make " + task + " faster.";
        return switch (limit) {
            case MAX_SIZE ->
                "The limit is " + view.keyPrefix() + view.key(Setting.MAX_SIZE)
                        + ". Raise it: the pool will use only the threads that help.";
            case PROCESSORS -> "The limit is the processors, not max-size. " + otherwise;
            case DEPENDENCY -> "The limit is in what the tasks wait for, not max-size. " + otherwise;
            case FAILURES -> "The limit is the failures, not max-size. Find out why " + task + " fails.";
            case STALL -> "Find out what holds " + task + " up.";
            case NONE -> "No limit has shown yet. " + otherwise;
        };
    }

    private String bySize(@Nullable Bottleneck bottleneck) {
        String otherwise = " Submit less, or make " + task + " faster.";
        if (bottleneck != null && bottleneck.remedy() != null) {
            return bottleneck.remedy();
        }
        if (!Sizes.of(window.first()).equals(Sizes.of(window.last()))) {
            return "The sizes have just changed, and it is too early to say whether that is enough.";
        }
        if (!window.threadsWereBusy()) {
            return "More threads would not help: some are idle, as when tasks wait for their key." + otherwise;
        }
        if (window.hasRates() ? window.finished() == 0 : timeline.standstillNanos() >= window.nanos()) {
            return "No task has finished in " + Words.time(window.nanos()) + ", so there is no telling how many"
                    + " threads would do. Find out what holds " + task + " up.";
        }
        if (bottleneck == null) {
            return otherwise.strip();
        }
        return objection(timeline, bottleneck).map(why -> why + otherwise).orElseGet(() -> size(bottleneck, otherwise));
    }

    /** By Little's law threads must grow as the arrivals exceed the finishes; the processors set the limit. */
    private String size(Bottleneck bottleneck, String otherwise) {
        ExecutorSnapshot now = window.last();
        boolean waiting = bottleneck.computing() < 0.5;
        double busy = window.busyThreads();
        double needed = window.hasRates() ? Math.ceil(HEADROOM * busy * window.arrived() / window.finished()) : 0;
        // The arrivals of a watched executor are only those that it let in.
        if (timeline.isWatched() && needed <= Math.ceil(HEADROOM * busy) + 1) {
            return "Raise " + keys(view, now, now.threads() + 1)
                    + (waiting ? ", if what the tasks wait for can take more at once." : ".");
        }
        needed += window.endless().size();
        double most = Math.min(usefulThreads(timeline, bottleneck), (double) LARGEST_STEP * now.threads());
        int size = (int) Math.max(now.threads() + 1, Math.min(needed, most));
        return "Raise " + keys(view, now, size) + " to " + size
                + (waiting ? ", if what the tasks wait for can take that many at once." : ".")
                + (size < needed ? " That alone will not keep up." + otherwise : "");
    }
}
