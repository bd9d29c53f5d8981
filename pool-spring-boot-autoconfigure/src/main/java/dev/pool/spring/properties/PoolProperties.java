package dev.pool.spring.properties;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The starter's own keys under {@code pool}. A component declares its key to the binder and to IDEs alike.
 *
 * @param enabled Whether the starter does anything.
 * @param ignoreUnknownKeys Whether to let unknown keys under pool pass, for an application that uses the prefix itself.
 * @param inline Whether every pool runs its tasks on the caller. For tests.
 * @param watchOthers Whether to watch the executors that are not pools.
 * @param executors Named pools, each a bean of that name. Each takes the default pool's keys and inherits none of its
 *     values.
 * @param scheduler The keys of the bean taskScheduler. Any of them makes that bean a pool.
 */
@ConfigurationProperties("pool")
public record PoolProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("false") boolean ignoreUnknownKeys,
        @DefaultValue("false") boolean inline,
        @DefaultValue("true") boolean watchOthers,
        @Nullable Map<String, PoolKeys> executors,
        @NestedConfigurationProperty @Nullable PoolKeys scheduler) {

    /** The name of the default pool, and of its bean. */
    public static final String DEFAULT_POOL = "applicationTaskExecutor";

    /** The name of the scheduler's pool, and of its bean. */
    public static final String SCHEDULER = "taskScheduler";

    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w-]+");

    /**
     * Reads {@code pool.enabled}, and no other key.
     *
     * @param environment the application's
     * @return whether the starter is on
     * @throws PoolConfigurationException if the value is neither true nor false
     */
    public static boolean isEnabled(Environment environment) {
        return Sources.of(environment).isOnByDefault("pool.enabled");
    }

    /**
     * Reads {@code pool.watch-others}, and no other key.
     *
     * @param environment the application's
     * @return whether other executors are watched
     * @throws PoolConfigurationException if the value is neither true nor false
     */
    public static boolean watchesOthers(Environment environment) {
        return Sources.of(environment).isOnByDefault("pool.watch-others");
    }

    /**
     * Says whether this is a test slice, which leaves out most of the application's beans on purpose.
     *
     * @param environment the application's
     * @return whether Boot's full auto-configuration has been turned off
     */
    public static boolean isSlice(Environment environment) {
        return !environment.getProperty(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, Boolean.class, true);
    }

    /**
     * Says what stands before each of a pool's keys.
     *
     * @param pool the pool's name
     * @return such as {@code pool.executors.mail.}, with brackets around a name that Boot would not read without
     */
    public static String keyPrefix(String pool) {
        if (pool.equals(DEFAULT_POOL)) {
            return "pool.";
        }
        return PLAIN_NAME.matcher(pool).matches() ? "pool.executors." + pool + "." : "pool.executors[" + pool + "].";
    }
}
