package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@code GET} with its query, whose parameters are optional on every Boot and cannot replace a part of the path. */
final class ReadRequest {
    private final Map<String, @Nullable Object> arguments;

    ReadRequest(Map<String, @Nullable Object> arguments) {
        this.arguments = arguments;
    }

    List<String> path() {
        return ChangeRequest.pathOf(arguments);
    }

    /** Whether a parameter that has only one possible value is given. */
    boolean has(String parameter, String value) {
        Object given = arguments.get(parameter);
        if (given != null && !given.equals(value)) {
            throw Refusal.badRequest("There is no " + parameter + " " + quote(String.valueOf(given)) + ". Use "
                    + parameter + "=" + value + ", or leave it out.");
        }
        return given != null;
    }

    Instant after() {
        Object given = arguments.get("after");
        try {
            return given == null ? Instant.EPOCH : Instant.ofEpochMilli(Long.parseLong(String.valueOf(given)));
        } catch (NumberFormatException e) {
            throw Refusal.badRequest("The parameter after is " + quote(String.valueOf(given))
                    + ". Give a time in milliseconds since 1970, as in the series.");
        }
    }
}
