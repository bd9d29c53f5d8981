package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pool.core.diagnosis.Bottleneck.Kind;
import dev.pool.core.diagnosis.internal.threads.Activity;
import dev.pool.core.diagnosis.internal.threads.CallSite;
import dev.pool.core.diagnosis.internal.threads.KnownWait;
import dev.pool.core.diagnosis.internal.threads.ThreadSample;
import dev.pool.core.diagnosis.internal.timeline.Observation;
import dev.pool.core.diagnosis.internal.timeline.Timeline;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph.Evidence;
import dev.pool.core.diagnosis.internal.timeline.WaitGraph.Wait;
import dev.pool.core.stats.RunningTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds what an executor's threads wait for, and follows that through other executors.
 *
 * <p>Whether they <em>queue</em> for it decides whether more threads would help, and is read from what they do:
 *
 * <ul>
 *   <li>they wait for a monitor, a lock or a permit;
 *   <li>several are parked on one and the same object at once, as on a pool's condition or blocking queue;
 *   <li>some are parked while the number of the others never changes, so that something lets only so many through;
 *   <li>they wait for tasks that are queued in another executor.
 * </ul>
 */
final class Bottlenecks {
    static final int LONGEST_CHAIN = 4;

    /** From this part on, a queue is the bottleneck whatever the other threads do. */
    private static final double LONG_QUEUE = 1 / 3.0;

    /** From this part on it is, if it holds a whole thread on average and the processors are not the limit. */
    private static final double SHORT_QUEUE = 0.08;

    /** Fewer rounds or threads than these would show a constant number by chance. */
    private static final int LIMIT_ROUNDS = 5;

    private static final int LIMIT_THREADS = 4;

    /**
     * One reason to wait, at one line.
     *
     * @param what ends "the threads wait", or is an executor's name
     * @param limit what to raise, if that is known
     */
    private record Cause(
            Kind kind,
            boolean shared,
            String what,
            @Nullable String limit,
            @Nullable String line) {}

    /** The largest cause among some samples, with its own samples. */
    private record Largest(Cause cause, List<ThreadSample> samples, double part, double computing) {}

    private final Map<String, ExecutorView> views;
    private final Map<String, Timeline> timelines;
    private final WaitGraph graph;

    Bottlenecks(Map<String, ExecutorView> views, Map<String, Timeline> timelines, WaitGraph graph) {
        this.views = views;
        this.timelines = timelines;
        this.graph = graph;
    }

    /** Of all the executor's threads, by the polls of the last few rounds. */
    Optional<Bottleneck> ofAll(String name) {
        int busy = timeline(name).now().active();
        return largestPolled(name).map(largest -> describe(name, largest, busy, true));
    }

    /** Of the threads that run these tasks, by their stacks now. */
    Optional<Bottleneck> of(String name, List<RunningTask> tasks) {
        Map<Thread, ThreadSample> byThread = timeline(name).latest().samples().byThread();
        List<ThreadSample> samples = tasks.stream()
                .map(task -> byThread.get(task.thread()))
                .filter(sample -> sample != null && !sample.stack().isEmpty())
                .toList();
        boolean all = tasks.size() >= timeline(name).now().active();
        return largest(name, List.of(samples), false).map(largest -> describe(name, largest, tasks.size(), all));
    }

    private Timeline timeline(String name) {
        return Objects.requireNonNull(timelines.get(name));
    }

    private Optional<Largest> largestPolled(String name) {
        List<Observation> polled = timeline(name).sinceResize().observations().stream()
                .filter(seen -> !seen.samples().poll().isEmpty())
                .toList();
        return largest(name, polled.stream().map(seen -> seen.samples().poll()).toList(), showsLimit(polled));
    }

    private static boolean showsLimit(List<Observation> rounds) {
        if (rounds.size() < LIMIT_ROUNDS) {
            return false;
        }
        Map<Integer, Long> counts = rounds.stream()
                .filter(seen -> seen.snapshot().active() >= LIMIT_THREADS
                        && seen.samples().unparked() > 0
                        && seen.samples().unparked() < seen.snapshot().active())
                .collect(groupingBy(seen -> seen.samples().unparked(), counting()));
        // One round in five may catch a hand-over, when for a moment there is one more or one less.
        return counts.values().stream().anyMatch(count -> count >= LIMIT_ROUNDS && count >= 0.8 * rounds.size());
    }

    private Optional<Largest> largest(String name, List<List<ThreadSample>> rounds, boolean limited) {
        Map<String, Wait> waitsByLine = waitsByLine(name);
        Set<Integer> crowded = new HashSet<>();
        rounds.forEach(round -> crowded.addAll(sharedBlockers(round)));
        List<ThreadSample> all = rounds.stream().flatMap(List::stream).toList();
        Map<Cause, List<ThreadSample>> byCause = new LinkedHashMap<>();
        for (ThreadSample sample : all) {
            boolean queues = limited || crowded.contains(sample.blocker().id());
            byCause.computeIfAbsent(cause(sample, waitsByLine.get(line(sample)), queues), first -> new ArrayList<>())
                    .add(sample);
        }
        double total = all.size();
        double computing = all.stream()
                        .filter(sample -> sample.activity() == Activity.COMPUTING)
                        .count()
                / total;
        double queueing = byCause.entrySet().stream()
                        .filter(group -> group.getKey().shared())
                        .mapToInt(group -> group.getValue().size())
                        .sum()
                / total;
        boolean queues = queueing >= LONG_QUEUE
                || (queueing >= SHORT_QUEUE && queueing * timeline(name).now().active() >= 0.9 && computing < 0.5);
        // The same thing may be wanted at many lines, so the thing is chosen first, and then its busiest line.
        List<Cause> causes = new ArrayList<>();
        byCause.forEach((cause, samples) -> {
            if (cause.shared() == queues) {
                samples.forEach(sample -> causes.add(cause));
            }
        });
        return commonest(causes, Cause::what).flatMap(what -> {
            List<Cause> same =
                    causes.stream().filter(cause -> cause.what().equals(what)).toList();
            return commonest(same, Function.identity())
                    .map(cause -> new Largest(
                            cause, Objects.requireNonNull(byCause.get(cause)), same.size() / total, computing));
        });
    }

    /** The objects on which more than one thread is parked. A latch or a future lets all its waiters go at once. */
    private static Set<Integer> sharedBlockers(List<ThreadSample> round) {
        Set<Integer> seen = new HashSet<>();
        Set<Integer> shared = new HashSet<>();
        for (ThreadSample sample : round) {
            int id = sample.blocker().id();
            if (sample.activity() == Activity.PARKED && id != 0 && !seen.add(id)) {
                shared.add(id);
            }
        }
        return shared;
    }

    /** A wait is traced only while its task is queued, and only now, so it stands for the others at its line. */
    private Map<String, Wait> waitsByLine(String name) {
        Map<String, Wait> byLine = new HashMap<>();
        timeline(name).latest().samples().byThread().forEach((thread, sample) -> {
            String line = line(sample);
            if (line != null) {
                graph.waitOf(thread)
                        .ifPresent(wait -> byLine.merge(
                                line,
                                wait,
                                (one, other) -> one.evidence().compareTo(other.evidence()) <= 0 ? one : other));
            }
        });
        return byLine;
    }

    private static @Nullable String line(ThreadSample sample) {
        return sample.site() == null ? null : sample.site().line();
    }

    private Cause cause(ThreadSample sample, @Nullable Wait wait, boolean queues) {
        Activity activity = sample.activity();
        CallSite site = sample.site();
        String line = line(sample);
        KnownWait known = site == null ? null : site.known();
        String callee = site == null || site.callee() == null ? "" : " in " + site.callee();
        String library = site == null || site.direct() ? "" : callee;
        if (activity == Activity.COMPUTING) {
            return new Cause(Kind.PROCESSORS, false, "", null, line);
        }
        if (known != null && known.limit() != null && activity != Activity.IO) {
            return new Cause(Kind.RESOURCE, true, "for " + known.what(), known.limit(), line);
        }
        if (wait != null && activity != Activity.IO && activity != Activity.SLEEPING) {
            Timeline awaited = timelines.get(wait.awaited().pool());
            boolean backedUp = awaited != null && awaited.now().queued() > 0;
            return new Cause(Kind.EXECUTOR, backedUp, wait.awaited().pool(), null, line);
        }
        if (activity == Activity.LOCKING) {
            return new Cause(Kind.LOCK, true, "for a lock" + library, null, line);
        }
        if (activity == Activity.ACQUIRING) {
            return new Cause(
                    Kind.PERMIT, true, "for a permit of a semaphore" + library, "the semaphore's permits", line);
        }
        if (queues && activity != Activity.IO && activity != Activity.SLEEPING) {
            return new Cause(
                    Kind.RESOURCE,
                    true,
                    "for something that they share" + callee,
                    "the limit of what they share",
                    line);
        }
        String what =
                known != null ? "for " + known.what() : activity == Activity.IO ? "for I/O" + callee : callee.strip();
        return new Cause(Kind.CALL, false, what, null, line);
    }

    private Bottleneck describe(String name, Largest largest, int threads, boolean all) {
        int held = largest.part() >= 0.9 ? threads : (int) Math.max(1, Math.round(largest.part() * threads));
        StringBuilder sentence =
                new StringBuilder(subject(name, held, threads, all)).append(clause(largest, held == 1));
        Set<String> chain = new HashSet<>(Set.of(name));
        boolean guessed = isGuessed(name, largest);
        Largest end = largest;
        String last = name;
        while (end.cause().kind() == Kind.EXECUTOR && chain.size() < LONGEST_CHAIN) {
            String next = end.cause().what();
            Optional<Largest> beyond =
                    timelines.containsKey(next) && chain.add(next) ? largestPolled(next) : Optional.empty();
            if (beyond.isEmpty()) {
                break;
            }
            last = next;
            end = beyond.get();
            guessed |= isGuessed(next, end);
            sentence.append(", whose threads").append(clause(end, false));
        }
        sentence.append(guessed ? ". Which executor they wait for is inferred from the lengths of the queues." : ".");
        String task = commonest(
                        largest.samples(),
                        sample -> sample.site() == null ? null : sample.site().task())
                .orElse(null);
        return new Bottleneck(
                largest.cause().kind(),
                largest.part(),
                largest.computing(),
                task,
                sentence.toString(),
                remedy(largest.cause(), end.cause(), last));
    }

    private boolean isGuessed(String name, Largest largest) {
        Wait wait = waitsByLine(name).get(largest.cause().line());
        return largest.cause().kind() == Kind.EXECUTOR && wait != null && wait.evidence() == Evidence.COUNT;
    }

    private String subject(String name, int held, int threads, boolean all) {
        Optional<String> server = Objects.requireNonNull(views.get(name)).server();
        String owner = all ? server.map(it -> it + "'s").orElse("the") : "these";
        if (held < threads) {
            return "About " + held + " of " + owner + " " + threads + " threads";
        }
        if (threads == 1) {
            return "The thread";
        }
        return Character.toUpperCase(owner.charAt(0)) + owner.substring(1) + " " + threads + " threads";
    }

    private static String clause(Largest largest, boolean singular) {
        Cause cause = largest.cause();
        String at = cause.line() == null ? "" : " at " + cause.line();
        String ending = singular ? "s" : "";
        if (cause.kind() == Kind.PROCESSORS) {
            return " need" + ending + " the processors" + at;
        }
        String holder = "";
        for (ThreadSample sample : largest.samples()) {
            holder = sample.blocker().holder() == null
                    ? holder
                    : ", held by " + sample.blocker().holder();
        }
        return (" wait" + ending + " " + what(cause)).stripTrailing() + at + holder;
    }

    private static String what(Cause cause) {
        return cause.kind() == Kind.EXECUTOR ? "for pool " + quote(cause.what()) : cause.what();
    }

    /** Only the end of a chain can be relieved. */
    private static @Nullable String remedy(Cause first, Cause end, String last) {
        if (!first.shared() && !end.shared()) {
            return null;
        }
        String why = "More threads would not help: they would queue " + what(first) + " too. ";
        if (end.kind() == Kind.LOCK) {
            return why + "Hold the lock for less time, or split it.";
        }
        if (end.limit() != null) {
            return why + "Raise " + end.limit() + ", if what is behind it can take more, or hold it for less time.";
        }
        return why + "Relieve pool " + quote(end.kind() == Kind.EXECUTOR ? end.what() : last)
                + ", or do not wait for its tasks.";
    }

    private static <T, K> Optional<K> commonest(List<T> all, Function<T, @Nullable K> key) {
        Map<K, Integer> counts = new LinkedHashMap<>();
        for (T each : all) {
            K of = key.apply(each);
            if (of != null) {
                counts.merge(of, 1, Integer::sum);
            }
        }
        return counts.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
}
