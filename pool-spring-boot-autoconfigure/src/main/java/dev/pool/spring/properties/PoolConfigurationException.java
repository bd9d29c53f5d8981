package dev.pool.spring.properties;

import static dev.pool.core.settings.SettingText.quote;

import dev.pool.core.settings.InvalidSettingException;
import org.jspecify.annotations.Nullable;

/** A mistake in how an application has set up its pools. At startup, Boot reports it as a description and an action. */
public final class PoolConfigurationException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** What is wrong, and where. */
    private final String problem;
    /** What to change. */
    private final String fix;

    /**
     * Describes a mistake.
     *
     * @param problem what is wrong and where, in sentences
     * @param fix what to change, in sentences
     */
    public PoolConfigurationException(String problem, String fix) {
        this(problem, fix, null);
    }

    /**
     * Describes a mistake that another exception revealed.
     *
     * @param problem what is wrong and where, in sentences
     * @param fix what to change, in sentences
     * @param cause the other exception
     */
    public PoolConfigurationException(String problem, String fix, @Nullable Throwable cause) {
        super(problem + " " + fix, cause);
        this.problem = problem;
        this.fix = fix;
    }

    /**
     * Describes a refused value in the terms of the application's configuration.
     *
     * @param refused the refusal
     * @param key the whole key
     * @param text the value as it was given
     * @param where a sentence that says who gave it
     * @return the mistake
     */
    public static PoolConfigurationException of(
            InvalidSettingException refused, String key, String text, String where) {
        return new PoolConfigurationException(
                "Pool " + quote(refused.pool()) + " cannot take " + key + " = " + quote(text) + ": " + refused.problem()
                        + ". " + where,
                refused.fix(),
                refused);
    }

    /** {@return what is wrong, and where} */
    public String problem() {
        return problem;
    }

    /** {@return what to change} */
    public String fix() {
        return fix;
    }
}
