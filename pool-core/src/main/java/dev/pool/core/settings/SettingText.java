package dev.pool.core.settings;

import java.time.Duration;
import java.util.Locale;

/** Writes values and names as people type them, for messages and reports. */
public final class SettingText {
    private static final int LONGEST_QUOTE = 300;

    private SettingText() {}

    /**
     * Writes a value as in YAML.
     *
     * @param value a setting's value
     * @return such as {@code 8}, {@code 60s} or {@code caller-runs}
     */
    public static String of(Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
        if (value instanceof Duration duration) {
            return of(duration);
        }
        return value.toString();
    }

    private static String of(Duration duration) {
        if (duration.toNanosPart() == 0) {
            return duration.toSeconds() + "s";
        }
        if (duration.abs().toDays() > 36_500) {
            return duration.toString();
        }
        return duration.toNanosPart() % 1_000_000 == 0 ? duration.toMillis() + "ms" : duration.toNanos() + "ns";
    }

    /**
     * Quotes a user's text so that it stays one short piece of one log line.
     *
     * @param text a name, a value or a message
     * @return the text in single quotes, cut if long, with control characters and line breaks escaped
     */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().limit(LONGEST_QUOTE).forEach(point -> {
            if (Character.isISOControl(point) || point == 0x2028 || point == 0x2029) {
                quoted.append(String.format("\\u%04x", point));
            } else {
                quoted.appendCodePoint(point);
            }
        });
        boolean cut = text.codePointCount(0, text.length()) > LONGEST_QUOTE;
        return quoted.append(cut ? "...'" : "'").toString();
    }
}
