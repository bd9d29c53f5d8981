package dev.pool.spring.actuate;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.InvalidSettingException;
import dev.pool.core.settings.Setting;
import dev.pool.spring.properties.SettingParser;
import java.security.Principal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A {@code POST} or {@code DELETE} with all that it carries.
 *
 * <p>Boot merges path, query and body into one map, in which a key of the body can replace a variable of the path. Only
 * a selector of all remaining segments can be told apart there: it is an array, which neither of the others can be.
 */
final class ChangeRequest {
    /** The name of that selector's parameter. */
    private static final String SELECTOR = "poolPath";

    private static final String INTERRUPT = "interrupt";

    /** Before a key, it marks the value on which the write rests. */
    private static final String WAS = "was.";

    private final Map<String, @Nullable Object> arguments;
    private final @Nullable Principal sender;

    ChangeRequest(Map<String, @Nullable Object> arguments, @Nullable Principal sender) {
        this.arguments = arguments;
        this.sender = sender;
    }

    String pool() {
        return String.join("/", pathOf(arguments));
    }

    static List<String> pathOf(Map<String, @Nullable Object> arguments) {
        if (arguments.get(SELECTOR) instanceof String[] segments) {
            return List.of(segments);
        }
        throw Refusal.badRequest("Only the path names the pool. Remove " + quote(SELECTOR) + ".");
    }

    /** For the log. */
    String cause(String method) {
        return "by a " + method + (sender == null ? "" : " from " + quote(String.valueOf(sender.getName())));
    }

    /** The id of the task to interrupt, if that is what is asked. */
    Optional<String> interrupt() {
        if (!arguments.containsKey(INTERRUPT)) {
            return Optional.empty();
        }
        if (arguments.size() > 2 || !(arguments.get(INTERRUPT) instanceof String id)) {
            throw Refusal.badRequest("To interrupt a task of pool " + quote(pool())
                    + ", send its id from the list 'stuck' and nothing else, as in {\"interrupt\": \"41-5f3a9c\"}.");
        }
        return Optional.of(id);
    }

    Map<Setting, Object> values() {
        Map<Setting, Object> values = settings(false);
        if (values.isEmpty()) {
            throw Refusal.badRequest("The request changes nothing in pool " + quote(pool())
                    + ". Send a JSON object such as {\"maxSize\": 16}. " + choices());
        }
        return values;
    }

    Premises premises() {
        return new Premises(settings(true));
    }

    private Map<Setting, Object> settings(boolean premises) {
        String pool = pool();
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        arguments.forEach((key, value) -> {
            if (!key.equals(SELECTOR) && key.startsWith(WAS) == premises) {
                Setting setting = Setting.find(premises ? key.substring(WAS.length()) : key)
                        .orElseThrow(() -> Refusal.badRequest(
                                "Pool " + quote(pool) + " has no setting " + quote(key) + ". " + choices()));
                if (values.put(setting, parse(pool, setting, value)) != null) {
                    throw new InvalidSettingException(
                            pool, setting, String.valueOf(value), "it is given twice", "Give it once.");
                }
            }
        });
        return values;
    }

    /** A setting that is not live is refused even at its present value, which the pool would let pass. */
    private static Object parse(String pool, Setting setting, @Nullable Object value) {
        if (!setting.isLive()) {
            throw new InvalidSettingException(
                    pool, setting, String.valueOf(value), "it is not a live setting", "Configure it and restart.");
        }
        if (!(value instanceof String text)) {
            String fix = "Give one value, or send a DELETE to return to the configured ones.";
            throw new InvalidSettingException(pool, setting, String.valueOf(value), "it is not a value", fix);
        }
        return SettingParser.parse(pool, setting, text);
    }

    private static String choices() {
        return Arrays.stream(Setting.values())
                .filter(Setting::isLive)
                .map(Setting::camelKey)
                .collect(Collectors.joining(", ", "The live settings are ", "."));
    }
}
