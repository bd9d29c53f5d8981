package dev.pool.core.internal.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes named threads that take nothing from the thread that happens to start them. */
public final class PoolThreads implements ThreadFactory {
    private static final int JAVA = Runtime.version().feature();
    private static final MethodHandle IS_VIRTUAL = findIsVirtual();

    private final ThreadFactory blank;
    private final String prefix;
    private final @Nullable ClassLoader loader;
    private final Thread.@Nullable UncaughtExceptionHandler handler;
    private final AtomicLong made = new AtomicLong();

    public PoolThreads(
            ThreadFactory blank,
            String prefix,
            @Nullable ClassLoader loader,
            Thread.@Nullable UncaughtExceptionHandler handler) {
        this.blank = blank;
        this.prefix = prefix;
        this.loader = loader;
        this.handler = handler;
    }

    /** For the library's own background work, which must not keep a JVM alive. */
    public static ThreadFactory daemons(String prefix) {
        return new PoolThreads(platform(true), prefix, PoolThreads.class.getClassLoader(), null);
    }

    @Override
    public Thread newThread(Runnable body) {
        Thread thread = blank.newThread(body);
        thread.setName(prefix + made.incrementAndGet());
        thread.setContextClassLoader(loader);
        thread.setUncaughtExceptionHandler(handler);
        return thread;
    }

    @SuppressWarnings({"removal", "ThreadPriorityCheck"})
    public static ThreadFactory platform(boolean daemon) {
        ThreadGroup group = rootGroup();
        return body -> {
            PrivilegedAction<Thread> make = () -> new Thread(group, body, "", 0, false);
            // Before Java 24 a thread keeps the protection domain, and so the class loader, of all code on the stack
            // that made it. A privileged frame ends that stack here.
            Thread thread = JAVA < 24 ? java.security.AccessController.doPrivileged(make) : make.run();
            thread.setDaemon(daemon);
            thread.setPriority(Thread.NORM_PRIORITY);
            return thread;
        };
    }

    /** Any other group may cap the priority, be destroyed, or belong to a class loader that wants to go. */
    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** By reflection, since the jar is compiled for Java 17. The settings have checked that this Java has them. */
    public static ThreadFactory virtual() {
        try {
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
            return (ThreadFactory) type.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Thread.ofVirtual", e);
        }
    }

    public static boolean isVirtual(Thread thread) {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(thread);
        } catch (Throwable e) {
            throw new LinkageError("Thread.isVirtual", e);
        }
    }

    private static MethodHandle findIsVirtual() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException olderJava) {
            return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, false), 0, Thread.class);
        }
    }
}
