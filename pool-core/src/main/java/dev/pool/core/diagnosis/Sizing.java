package dev.pool.core.diagnosis;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.diagnosis.ThreadSample.Activity;
import dev.pool.core.settings.Growth;
import dev.pool.core.settings.PoolSettings;
import java.util.List;

/**
 * Whether more threads would help a saturated pool, and how many.
 *
 * @param computing the part of the sampled threads that computed
 * @param contending the part that queued for a lock or a permit
 */
record Sizing(Stretch stretch, boolean sampled, double computing, double contending) {
    private static final double HEADROOM = 1.2;

    /** From this part on, a lock is what the threads are short of. */
    private static final double CONTENDED = 1 / 3.0;

    /** Beyond this factor an estimate says little: something else would give way first. */
    private static final int LARGEST_STEP = 10;

    static Sizing of(Stretch stretch) {
        List<Activity> seen = stretch.observations().stream()
                .flatMap(observation -> observation.samples().values().stream())
                .filter(sample -> !sample.stack().isEmpty())
                .map(ThreadSample::activity)
                .toList();
        return new Sizing(stretch, !seen.isEmpty(), part(seen, Activity.COMPUTING), part(seen, Activity.CONTENDING));
    }

    private static double part(List<Activity> seen, Activity activity) {
        return (double) seen.stream().filter(activity::equals).count() / Math.max(1, seen.size());
    }

    /** How many threads a pool runs while tasks wait and its queue has room. */
    static int usualThreads(PoolSettings settings) {
        return growsToMax(settings) ? settings.maxSize() : settings.coreSize();
    }

    private static boolean growsToMax(PoolSettings settings) {
        return settings.growth() == Growth.THREADS_FIRST || settings.queueCapacity() == 0;
    }

    /** The settings to raise for a pool to run that many threads without filling its queue first. */
    static String keys(PoolSettings settings, int threads) {
        if (growsToMax(settings)) {
            return "max-size";
        }
        return threads > settings.maxSize() ? "core-size and max-size" : "core-size";
    }

    /** The end of a sentence about the threads. */
    String activity() {
        if (!sampled) {
            return "";
        }
        return ", and the threads mostly "
                + (contending >= CONTENDED ? "wait for a lock or a permit" : computing >= 0.5 ? "compute" : "wait");
    }

    String advice(String hog, String keyPrefix) {
        String otherwise = " Submit less, or make " + quote(hog) + " faster.";
        if (!stretch.threadsWereBusy()) {
            return "More threads would not help: some are idle, as when tasks wait for their key." + otherwise;
        }
        if (stretch.finished() == 0) {
            return "No task has finished in " + Words.time(stretch.nanos()) + ", so there is no telling how many"
                    + " threads would do. Find out what holds " + quote(hog) + " up.";
        }
        if (!sampled) {
            return otherwise.strip();
        }
        if (contending >= CONTENDED) {
            return "More threads would not help: they would queue for the same lock or permit." + otherwise;
        }
        return size(otherwise, keyPrefix);
    }

    /** By Little's law threads must grow as the arrivals exceed the finishes; the processors set the limit. */
    private String size(String otherwise, String keyPrefix) {
        int threads = stretch.last().threads();
        int processors = stretch.observations().get(0).processors();
        double needed = Math.ceil(HEADROOM * stretch.busyThreads() * stretch.arrived() / stretch.finished());
        double useful = Math.floor(processors / computing);
        if (useful <= threads) {
            return "More threads would not help: these already fill " + Words.count(processors, "processor") + "."
                    + otherwise;
        }
        int size = (int) Math.max(threads + 1, Math.min(Math.min(needed, useful), (double) LARGEST_STEP * threads));
        return "Raise " + keyPrefix + keys(stretch.last().settings(), size) + " to " + size
                + (computing < 0.5 ? ", if what the tasks wait for can take that many at once." : ".")
                + (size < needed ? " That alone will not keep up." + otherwise : "");
    }
}
