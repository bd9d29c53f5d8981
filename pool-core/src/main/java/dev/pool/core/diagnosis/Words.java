package dev.pool.core.diagnosis;

import dev.pool.core.diagnosis.internal.timeline.Timeline;
import java.util.Locale;

/** Figures as a person would say them. */
final class Words {
    private Words() {}

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String time(long nanos) {
        double seconds = nanos / 1e9;
        if (seconds < 120) {
            return figure(seconds) + " s";
        }
        return seconds < 7200 ? figure(seconds / 60) + " min" : figure(seconds / 3600) + " h";
    }

    /** The times of a watched executor are lower bounds. */
    static String time(long nanos, Timeline of) {
        return (of.isWatched() ? "at least " : "") + time(nanos);
    }

    /** The last sentence of a message. */
    static String inferred(Timeline of) {
        return of.isWatched() ? " This is inferred from samples." : "";
    }

    static String rate(double perSecond) {
        return figure(perSecond) + "/s";
    }

    static String percent(double part) {
        return Math.round(part * 100) + "%";
    }

    private static String figure(double value) {
        return String.format(Locale.ROOT, value > 0 && value < 9.95 ? "%.1f" : "%.0f", value);
    }
}
