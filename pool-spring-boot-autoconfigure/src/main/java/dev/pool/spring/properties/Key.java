package dev.pool.spring.properties;

import dev.pool.core.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;

/**
 * A property name under {@code pool}, taken apart.
 *
 * @param pool the named pool as spelt here, or null for a key directly under {@code pool}
 * @param word what follows the pool, with dots kept; empty for a heading that has nothing under it
 */
record Key(@Nullable String pool, String word) {
    /**
     * In the name of an environment variable, an underscore stands for a dot or for a dash. There the setting is the
     * end of the name, and the words before it name the pool.
     */
    static Key of(ConfigurationPropertyName name, boolean variable) {
        List<String> words = IntStream.range(1, name.getNumberOfElements())
                .mapToObj(i -> name.getElement(i, Form.ORIGINAL))
                .toList();
        String joint = variable ? "-" : ".";
        if (words.isEmpty() || !fold(words.get(0)).equals("executors")) {
            return new Key(null, String.join(joint, words));
        }
        if (words.size() == 1) {
            return new Key(null, "");
        }
        for (int split = 2; variable && split < words.size(); split++) {
            Key key = split(words, split, joint);
            if (key.setting() != null) {
                return key;
            }
        }
        return split(words, 2, joint);
    }

    private static Key split(List<String> words, int at, String joint) {
        return new Key(String.join("-", words.subList(1, at)), String.join(joint, words.subList(at, words.size())));
    }

    /** Spellings that differ only in case, dashes and underscores are one name, as they are to Boot. */
    static String fold(String spelling) {
        return spelling.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
    }

    @Nullable
    Setting setting() {
        return Setting.find(word).orElse(null);
    }

    /** Whether it is the given key directly under {@code pool}. */
    boolean is(String key) {
        return pool == null && fold(word).equals(fold(key));
    }

    /** The key of a setting that is fewest typing errors away, or null if none is close. */
    @Nullable
    String nearest() {
        String typed = fold(word).replace(".", "");
        String nearest = null;
        int fewest = Math.min(4, typed.length() / 2) + 1;
        for (Setting setting : Setting.values()) {
            int edits = edits(typed, fold(setting.key()));
            if (edits < fewest) {
                fewest = edits;
                nearest = setting.key();
            }
        }
        return nearest;
    }

    /** The Levenshtein distance, one row at a time. */
    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replaced, 1 + Math.min(row[j], row[j + 1]));
            }
        }
        return row[to.length()];
    }
}
