package dev.pool.spring.properties;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.QueueType;
import dev.pool.core.settings.Setting;
import dev.pool.core.settings.SettingText;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;

/** Reads a value as people type it. Whether a pool can take the value is for its settings to say. */
public final class SettingParser {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?\\d+");

    private SettingParser() {}

    /**
     * Reads one value.
     *
     * @param pool the pool's name, for the message
     * @param setting the setting that the text is for
     * @param text such as {@code 8}, {@code 30s} or {@code CALLER_RUNS}
     * @return a value of the setting's {@linkplain Setting#type() type}
     * @throws InvalidSettingException if the text is no such value
     */
    public static Object parse(String pool, Setting setting, String text) {
        Class<?> type = setting.type();
        if (type == String.class) {
            return text;
        }
        String bare = text.strip();
        boolean number = WHOLE_NUMBER.matcher(bare).matches();
        if (type == Duration.class && number) {
            throw new InvalidSettingException(
                    pool, setting, text, "it has no unit", "Add one, as in " + bare + "s or " + bare + "ms.");
        }
        // Spring would read "1 6" as 16 and "#10" as hexadecimal.
        Object value = type == Integer.class && !number ? null : convert(bare, type);
        if (value == null) {
            throw refusal(pool, setting, text, number);
        }
        return value;
    }

    /** Returns null if the text is no value of the type. */
    static <T> @Nullable T convert(String text, Class<T> type) {
        try {
            return ApplicationConversionService.getSharedInstance().convert(text, type);
        } catch (ConversionException refused) {
            return null;
        }
    }

    private static InvalidSettingException refusal(String pool, Setting setting, String text, boolean number) {
        Class<?> type = setting.type();
        String problem;
        String fix;
        if (type == Integer.class) {
            problem = number ? "it is out of range" : "it is not a whole number";
            // The real limit depends on other settings, whose rules name it.
            fix = number ? "Use a number nearer to zero, such as 16." : "Use plain digits, such as 16.";
        } else if (type == Duration.class) {
            problem = "it is not a duration";
            fix = "Use a whole number and a unit (ms, s, m, h or d), such as 30s.";
        } else if (type == Boolean.class) {
            problem = "it is neither true nor false";
            fix = "Use true or false.";
        } else {
            problem = "there is no such " + setting.key();
            fix = Arrays.stream(type.getEnumConstants())
                    .filter(choice -> choice != QueueType.CUSTOM)
                    .map(SettingText::of)
                    .collect(Collectors.joining(", ", "Use one of ", "."));
        }
        return new InvalidSettingException(pool, setting, text, problem, fix);
    }
}
