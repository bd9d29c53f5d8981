package dev.pool.core.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A value for every {@link Setting} of one pool. Immutable, and valid: no instance breaks a rule. */
public final class PoolSettings {
    private final String name;
    private final Map<Setting, Object> values;
    private final Set<Setting> unsetSizes;
    private final boolean jdkRulesOnly;

    private PoolSettings(String name, Map<Setting, Object> values, Set<Setting> unsetSizes, boolean jdkRulesOnly) {
        this.name = name;
        this.values = values;
        this.unsetSizes = unsetSizes;
        this.jdkRulesOnly = jdkRulesOnly;
    }

    /**
     * Completes the given values with defaults and validates the whole.
     *
     * @param name the pool's name
     * @param given values of each setting's {@linkplain Setting#type() type}
     * @return the settings
     * @throws InvalidSettingException if a value, or a combination of them, is refused
     */
    public static PoolSettings of(String name, Map<Setting, ?> given) {
        return complete(name, given, false);
    }

    /**
     * The settings of a pool made by one of {@code ThreadPoolExecutor}'s constructors. They, and all changes to them,
     * are held to that class's rules and to no further limit.
     *
     * @param name the pool's name
     * @param coreSize the core size
     * @param maxSize the maximum size
     * @param keepAlive the keep-alive time
     * @return the settings
     * @throws InvalidSettingException if the JDK would refuse them
     */
    public static PoolSettings ofConstructor(String name, int coreSize, int maxSize, Duration keepAlive) {
        Map<Setting, Object> given = Map.of(
                Setting.CORE_SIZE, coreSize,
                Setting.MAX_SIZE, maxSize,
                Setting.KEEP_ALIVE, keepAlive,
                Setting.QUEUE_TYPE, QueueType.CUSTOM,
                Setting.ALLOW_CORE_THREAD_TIMEOUT, false);
        return complete(name, given, true);
    }

    private static PoolSettings complete(String name, Map<Setting, ?> given, boolean jdkRulesOnly) {
        Map<Setting, Object> values = typed(name, given);
        Set<Setting> unsetSizes = EnumSet.of(Setting.CORE_SIZE, Setting.MAX_SIZE);
        unsetSizes.removeAll(values.keySet());
        Defaults.fill(name, values);
        return new PoolSettings(name, values, unsetSizes, jdkRulesOnly).validated();
    }

    private static Map<Setting, Object> typed(String name, Map<Setting, ?> given) {
        Map<Setting, Object> values = new EnumMap<>(Setting.class);
        given.forEach((setting, value) -> {
            if (!setting.type().isInstance(Objects.requireNonNull(value, setting.key()))) {
                String fix = "Give a value of type " + setting.type().getSimpleName() + ".";
                throw new InvalidSettingException(name, setting, value, "it has the wrong type", fix);
            }
            values.put(setting, value);
        });
        return values;
    }

    private PoolSettings validated() {
        Rules rules = new Rules(this);
        rules.checkJdkRules();
        if (!jdkRulesOnly) {
            rules.checkBuiltPoolRules();
        }
        return this;
    }

    /**
     * Changes live settings together. The rest keep their values, those that began as defaults too, with one
     * exception: when growth becomes or stops being {@link Growth#ADAPTIVE}, a size that was never set takes its new
     * default.
     *
     * @param changes the new values
     * @return the changed settings
     * @throws InvalidSettingException if a setting that is not live would change, or the result breaks a rule
     */
    public PoolSettings with(Map<Setting, ?> changes) {
        Map<Setting, Object> changed = new EnumMap<>(values);
        changed.putAll(typed(name, changes));
        Map<Setting, Object> defaults = new EnumMap<>(changed);
        if ((growth() == Growth.ADAPTIVE) != (changed.get(Setting.GROWTH) == Growth.ADAPTIVE)) {
            changed.keySet().removeIf(setting -> unsetSizes.contains(setting) && !changes.containsKey(setting));
            Defaults.fillSizes(changed);
        }
        defaults.keySet().removeAll(unsetSizes);
        Defaults.fillSizes(defaults);
        // Callers pass whole maps back, so naming a size at its default does not count as setting it.
        Set<Setting> stillUnset = unsetSizes.stream()
                .filter(size -> Objects.equals(changed.get(size), defaults.get(size)))
                .collect(Collectors.toUnmodifiableSet());
        PoolSettings next = new PoolSettings(name, changed, stillUnset, jdkRulesOnly);
        new Rules(this).checkChangeTo(next);
        return next.validated();
    }

    /**
     * Says whether a setting of this pool can change while it runs.
     *
     * @param setting which one
     * @return whether it is {@linkplain Setting#isLive() live} and, for the queue's capacity, the queue can be resized
     */
    public boolean isLive(Setting setting) {
        boolean resizable = queueType() == QueueType.FIFO || queueType() == QueueType.PRIORITY;
        return setting.isLive() && (setting != Setting.QUEUE_CAPACITY || resizable);
    }

    /**
     * Compares two settings values.
     *
     * @param other the settings to compare with
     * @return the settings whose values differ, in declaration order
     */
    public List<Setting> differences(PoolSettings other) {
        return Arrays.stream(Setting.values())
                .filter(setting -> !get(setting).equals(other.get(setting)))
                .toList();
    }

    /**
     * Reads one value.
     *
     * @param setting which one
     * @return its value, of the setting's {@linkplain Setting#type() type}
     */
    public Object get(Setting setting) {
        return Objects.requireNonNull(values.get(setting));
    }

    /** {@return every value, in declaration order, in a map that the caller may change} */
    public Map<Setting, Object> toMap() {
        return new EnumMap<>(values);
    }

    /** {@return the pool's name} */
    public String name() {
        return name;
    }

    /** {@return the value of {@link Setting#CORE_SIZE}} */
    public int coreSize() {
        return (int) get(Setting.CORE_SIZE);
    }

    /** {@return the value of {@link Setting#MAX_SIZE}} */
    public int maxSize() {
        return (int) get(Setting.MAX_SIZE);
    }

    /** {@return the value of {@link Setting#KEEP_ALIVE}} */
    public Duration keepAlive() {
        return (Duration) get(Setting.KEEP_ALIVE);
    }

    /** {@return the value of {@link Setting#QUEUE_TYPE}} */
    public QueueType queueType() {
        return (QueueType) get(Setting.QUEUE_TYPE);
    }

    /** {@return the value of {@link Setting#QUEUE_CAPACITY}} */
    public int queueCapacity() {
        return (int) get(Setting.QUEUE_CAPACITY);
    }

    /** {@return the value of {@link Setting#THREAD_NAME_PREFIX}} */
    public String threadNamePrefix() {
        return (String) get(Setting.THREAD_NAME_PREFIX);
    }

    /** {@return the value of {@link Setting#REJECTION_POLICY}} */
    public RejectionPolicy rejectionPolicy() {
        return (RejectionPolicy) get(Setting.REJECTION_POLICY);
    }

    /** {@return the value of {@link Setting#BLOCK_TIMEOUT}} */
    public Duration blockTimeout() {
        return (Duration) get(Setting.BLOCK_TIMEOUT);
    }

    /** {@return the value of {@link Setting#ALLOW_CORE_THREAD_TIMEOUT}} */
    public boolean allowCoreThreadTimeout() {
        return (boolean) get(Setting.ALLOW_CORE_THREAD_TIMEOUT);
    }

    /** {@return the value of {@link Setting#PRESTART}} */
    public boolean prestart() {
        return (boolean) get(Setting.PRESTART);
    }

    /** {@return the value of {@link Setting#GROWTH}} */
    public Growth growth() {
        return (Growth) get(Setting.GROWTH);
    }

    /** {@return the value of {@link Setting#CONTEXT}} */
    public ContextMode context() {
        return (ContextMode) get(Setting.CONTEXT);
    }

    /** {@return the value of {@link Setting#SHUTDOWN_TIMEOUT}} */
    public Duration shutdownTimeout() {
        return (Duration) get(Setting.SHUTDOWN_TIMEOUT);
    }

    /** {@return the value of {@link Setting#VIRTUAL_THREADS}} */
    public boolean virtualThreads() {
        return (boolean) get(Setting.VIRTUAL_THREADS);
    }

    /** {@return the value of {@link Setting#QUEUE_TIMEOUT}} */
    public Duration queueTimeout() {
        return (Duration) get(Setting.QUEUE_TIMEOUT);
    }

    /** {@return the value of {@link Setting#RUN_TIMEOUT}} */
    public Duration runTimeout() {
        return (Duration) get(Setting.RUN_TIMEOUT);
    }

    /** {@return the value of {@link Setting#INTERRUPT_ON_CANCEL}} */
    public boolean interruptOnCancel() {
        return (boolean) get(Setting.INTERRUPT_ON_CANCEL);
    }

    /** {@return the value of {@link Setting#STUCK_AFTER}} */
    public Duration stuckAfter() {
        return (Duration) get(Setting.STUCK_AFTER);
    }

    /** {@return the value of {@link Setting#HISTOGRAMS}} */
    public boolean histograms() {
        return (boolean) get(Setting.HISTOGRAMS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolSettings that && name.equals(that.name) && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, values);
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey().key() + "=" + SettingText.of(entry.getValue()))
                .collect(Collectors.joining(", ", name + "{", "}"));
    }
}
