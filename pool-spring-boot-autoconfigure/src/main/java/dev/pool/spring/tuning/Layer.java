package dev.pool.spring.tuning;

/** Who gave a setting its value, from weakest to strongest. */
public enum Layer {
    /** Nobody: the value is a default, or follows from others. */
    DEFAULT,
    /** Boot's keys under {@code spring.task.execution}. */
    BOOT,
    /** The keys under {@code pool}. */
    KEYS,
    /** Spring's setters, before the pool was built. */
    SETTER,
    /** A {@code PoolCustomizer}. */
    CUSTOMIZER,
    /** The program, on the running pool. */
    RUNTIME,
    /** The endpoint. */
    OPERATOR;

    /** Whether a value means what it does on Spring's executor, where the sizes and the capacity imply each other. */
    boolean hasSpringsMeaning() {
        return this == BOOT || this == SETTER;
    }
}
