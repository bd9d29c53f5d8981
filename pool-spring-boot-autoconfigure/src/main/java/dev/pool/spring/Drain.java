package dev.pool.spring;

import dev.pool.core.PoolExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * The pools of one context, and their shutdown. They join as they are initialized, and this is a lifecycle bean of its
 * own, so a pool is drained whatever has been wrapped around it.
 *
 * <p>When the context closes, the pools are waited for until all are idle at once. They keep accepting meanwhile, since
 * a task on one may submit to another. The wait is asked for many times: by each pool when it stops, and again when it
 * is destroyed. Each pool's {@link PoolWait} adds those up, so together they keep to its {@link ShutdownLimits}.
 *
 * <p>A pool past its own {@code shutdown-timeout} is interrupted at once. Any other is left alone until it is destroyed,
 * as Spring's executor is, because a later phase or a destroy method may yet let its tasks finish.
 */
final class Drain implements SmartLifecycle {
    /** Stops after the web server, and after Spring's own schedulers and executors, all of which submit tasks. */
    static final int PHASE = ExecutorConfigurationSupport.DEFAULT_PHASE - 1;

    private static final String BEAN = Drain.class.getName();

    private final @Nullable ConfigurableApplicationContext context;
    private final Set<PoolLifecycle> pools = new CopyOnWriteArraySet<>();

    /** Whoever adds one then reads {@link #pools}, and whoever adds to those then reads these, so none misses a pool. */
    private final List<Consumer<PoolLifecycle>> observers = new CopyOnWriteArrayList<>();

    private volatile boolean running;

    /** True once the refresh has succeeded. A stop or a destruction before then is that of a failed startup. */
    private volatile boolean refreshed;

    /** The waits of the current stop. Each stop has its own, and so has the close. Its map is guarded by this. */
    private volatile Waits waits = new Waits(false);

    /** Makes one that is no bean, and so hears only what its pools tell it. */
    Drain(@Nullable ConfigurableApplicationContext context) {
        this.context = context;
        running = refreshed = context == null || context.isRunning();
    }

    /** Gives the context's drain, and makes it if there is none. With the starter that happens before any pool exists. */
    static Drain of(ConfigurableApplicationContext context) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        if (beans.getSingleton(BEAN) instanceof Drain known) {
            return known;
        }
        ExitLogging.install();
        Drain drain = new Drain(context);
        try {
            beans.registerSingleton(BEAN, drain);
        } catch (IllegalStateException lostRace) {
            return beans.getBean(BEAN, Drain.class);
        }
        if (beans instanceof DefaultSingletonBeanRegistry registry) {
            registry.registerDisposableBean(BEAN, () -> drain.pools.forEach(PoolLifecycle::destroyIfHidden));
        }
        return drain;
    }

    /** Null if the factory has none, and for a bean that is no singleton, of which there may be any number. */
    static @Nullable Drain forPool(@Nullable BeanFactory factory, String name) {
        if (!(factory instanceof ConfigurableListableBeanFactory beans)
                || (beans.containsBeanDefinition(name)
                        && !beans.getMergedBeanDefinition(name).isSingleton())) {
            return null;
        }
        return (Drain) beans.getSingleton(BEAN);
    }

    // ---- The pools.

    void add(PoolLifecycle pool) {
        pools.add(pool);
        observers.forEach(observer -> observer.accept(pool));
    }

    List<PoolLifecycle> pools() {
        return List.copyOf(pools);
    }

    /** Reports the pools that there are, and each later initialization. It may report one twice. */
    void observe(Consumer<PoolLifecycle> observer) {
        observers.add(observer);
        pools.forEach(observer);
    }

    // ---- The context's lifecycle.

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** Spring stops only what runs, and the pools of a stopped context have gone on taking tasks. */
    @Override
    public boolean isRunning() {
        return running || isClosing();
    }

    /** Spring 7 pauses a test's context while it is not in use, which must not wait for a backlog. */
    public boolean isPauseable() {
        return false;
    }

    @Override
    public void start() {
        running = true;
        resume();
        if (context != null && !refreshed) {
            // Added this late, it follows the application's listeners, any of which may still fail the startup.
            context.addApplicationListener(new Refreshed());
        }
    }

    /** Waits on the calling thread, so that the limit for a phase cannot cut a pool's own short. */
    @Override
    public void stop() {
        running = false;
        awaitAll();
    }

    private boolean isClosing() {
        return context != null && context.isClosed();
    }

    private final class Refreshed implements ApplicationListener<ContextRefreshedEvent> {
        @Override
        public void onApplicationEvent(ContextRefreshedEvent event) {
            if (event.getApplicationContext() == context) {
                refreshed = true;
            }
        }
    }

    // ---- Waiting.

    void resume() {
        if (!isClosing()) {
            waits = new Waits(false);
        }
    }

    void awaitAll() {
        List<PoolWait> all = waitsFor(pools);
        if (isClosing()) {
            all.forEach(PoolWait::beginDrain);
            await(all, true);
        } else if (refreshed) {
            await(all, false);
        } else {
            awaitRunningTasks(all);
        }
    }

    void destroy(PoolLifecycle pool) {
        if (isClosing()) {
            awaitAll();
        }
        shutdown(pool);
    }

    /** No event or flag tells the clean-up after a failed refresh from a call in the course of a good one. */
    private boolean hasStartupFailed() {
        return !refreshed
                && !isClosing()
                && StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().startsWith("destroySingleton")));
    }

    /** After a failed startup Spring's executor waits only for a period that it has been given, and so does this. */
    void shutdown(PoolLifecycle pool) {
        if (pool.executors().stream().allMatch(PoolExecutor::isTerminated)) {
            return;
        }
        boolean startupFailed = hasStartupFailed();
        PoolWait wait =
                isClosing() || startupFailed ? waitsFor(List.of(pool)).get(0) : new PoolWait(pool, readPhaseTimeout());
        pool.executors().forEach(PoolExecutor::shutdown);
        wait.beginDrain();
        if (!startupFailed || pool.limits().drainsForPeriod()) {
            await(List.of(wait), false);
        }
        if (wait.giveUp(startupFailed)) {
            wait.awaitReturn(System.nanoTime());
        }
    }

    private static void await(List<PoolWait> all, boolean enforceTimeouts) {
        List<PoolWait> waiting = new ArrayList<>(all);
        List<PoolWait> interrupted = new ArrayList<>();
        long interruptedAt = 0;
        long start = System.nanoTime();
        while (!Idleness.allAtOnce(waiting, wait -> wait.pool, PoolWait::isOver)) {
            boolean impatient = Thread.currentThread().isInterrupted();
            List<PoolWait> late = waiting.stream()
                    .filter(wait -> impatient || (wait.isOverdue() && !wait.isOver()))
                    .toList();
            for (PoolWait wait : late) {
                waiting.remove(wait);
                if (enforceTimeouts && wait.pool.limits().timeout() != null && wait.giveUp(false)) {
                    interrupted.add(wait);
                    interruptedAt = System.nanoTime();
                }
            }
            if (late.isEmpty()) {
                pause(waiting, start);
            }
        }
        for (PoolWait wait : interrupted) {
            wait.awaitReturn(interruptedAt);
        }
    }

    /** A startup that fails in a lifecycle bean stops the others. Spring's executor then leaves its queue unread. */
    private static void awaitRunningTasks(List<PoolWait> all) {
        long start = System.nanoTime();
        while (!Thread.currentThread().isInterrupted()
                && all.stream().anyMatch(wait -> !wait.isOverdue() && wait.runsEarlierTask())) {
            pause(all, start);
        }
    }

    private static void pause(List<PoolWait> waits, long start) {
        Idleness.pause();
        waits.forEach(wait -> wait.charge(start));
    }

    private synchronized List<PoolWait> waitsFor(Collection<PoolLifecycle> wanted) {
        if (waits.closing() != isClosing()) {
            waits = new Waits(isClosing());
        }
        Map<PoolLifecycle, PoolWait> known = waits.byPool();
        return wanted.stream()
                .map(pool -> known.computeIfAbsent(pool, first -> new PoolWait(pool, readPhaseTimeout())))
                .toList();
    }

    private Duration readPhaseTimeout() {
        return context != null && context.isActive() ? PhaseTimeout.of(context) : PhaseTimeout.DEFAULT;
    }

    private record Waits(boolean closing, Map<PoolLifecycle, PoolWait> byPool) {
        Waits(boolean closing) {
            this(closing, new LinkedHashMap<>());
        }
    }
}
