package dev.pool.spring.watch.executors;

import dev.pool.core.PoolExecutor;
import dev.pool.core.diagnosis.ExecutorView;
import dev.pool.core.diagnosis.Observable;
import dev.pool.core.settings.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The adapter of one executor that is not ours. Making one has no effect on the executor. */
public abstract class WatchedExecutor implements ExecutorView, Observable {
    static final List<Setting> BOTH_SIZES = List.of(Setting.CORE_SIZE, Setting.MAX_SIZE);

    /**
     * What an executor's owner knows it as.
     *
     * @param type the class or the server, such as {@code ThreadPoolTaskExecutor}
     * @param prefix stands before the two keys
     */
    record Naming(String name, String type, String prefix, String coreKey, String maxKey) {}

    private final Naming naming;
    private final Object executor;

    WatchedExecutor(Naming naming, Object executor) {
        this.naming = naming;
        this.executor = executor;
    }

    @Override
    public final ExecutorView view() {
        return this;
    }

    @Override
    public final String name() {
        return naming.name();
    }

    /** {@return what kind of executor it is, such as {@code ThreadPoolTaskExecutor} or {@code Tomcat}} */
    public final String type() {
        return naming.type();
    }

    @Override
    public final String keyPrefix() {
        return naming.prefix();
    }

    @Override
    public final String key(Setting setting) {
        return Map.of(Setting.CORE_SIZE, naming.coreKey(), Setting.MAX_SIZE, naming.maxKey())
                .getOrDefault(setting, setting.camelKey());
    }

    /** {@return the sizes that can be changed while it runs} */
    public List<Setting> live() {
        return BOTH_SIZES;
    }

    /** {@return whether Boot publishes {@code executor.*} meters for it} */
    public boolean isMeasuredByBoot() {
        return false;
    }

    /** {@return the executor, if the application made it with the core's builder} */
    public Optional<PoolExecutor> builtPool() {
        return Optional.empty();
    }

    /** The object that owns the threads. */
    final Object executor() {
        return executor;
    }

    /** Gets ready to tell the executor's threads, before it starts any if possible. */
    void attach() {}

    /** Sets one of the {@link #live} sizes. */
    abstract void resize(Setting size, int threads);

    /** Whether a stack is inside one of these methods of a class whose name ends in this way. */
    static boolean isIn(List<StackTraceElement> stack, String classSuffix, String... methods) {
        return stack.stream()
                .anyMatch(frame -> frame.getClassName().endsWith(classSuffix)
                        && List.of(methods).contains(frame.getMethodName()));
    }
}
