package dev.pool.core.settings;

/** A value that a pool cannot take. Whatever threw this has changed nothing. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** The pool's name. */
    private final String pool;
    /** The setting at fault. */
    private final Setting setting;
    /** The value as text. */
    private final String value;
    /** What is wrong. */
    private final String problem;
    /** What to change. */
    private final String fix;

    /**
     * Describes a refused value.
     *
     * @param pool the pool's name
     * @param setting the setting at fault
     * @param value the refused value
     * @param problem what is wrong, as a clause: "it is above max-size (4)"
     * @param fix what to change, as a sentence
     */
    public InvalidSettingException(String pool, Setting setting, Object value, String problem, String fix) {
        super("Pool " + SettingText.quote(pool) + " cannot take " + setting.key() + " = "
                + SettingText.quote(SettingText.of(value)) + ": " + problem + ". " + fix);
        this.pool = pool;
        this.setting = setting;
        this.value = SettingText.of(value);
        this.problem = problem;
        this.fix = fix;
    }

    /** {@return the pool's name} */
    public String pool() {
        return pool;
    }

    /** {@return the setting at fault} */
    public Setting setting() {
        return setting;
    }

    /** {@return the refused value as text} */
    public String value() {
        return value;
    }

    /** {@return what is wrong, as a clause} */
    public String problem() {
        return problem;
    }

    /** {@return what to change, as a sentence} */
    public String fix() {
        return fix;
    }
}
