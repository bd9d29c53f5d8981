package dev.pool.spring.watch.executors;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CustomizableThreadCreator;

/**
 * Remembers the threads that a pool's own factory makes, and hands them on as they are. A JDK pool does not list its
 * threads, and their names will not do: two pools may share a prefix, and a task may rename its thread.
 */
final class RecordingThreadFactory implements ThreadFactory {
    private final ThreadFactory factory;

    /** Guarded by itself. Weak, so that it needs no cleaning while nobody reads it. */
    private final Set<Thread> made = Collections.newSetFromMap(new WeakHashMap<>());

    private RecordingThreadFactory(ThreadFactory factory) {
        this.factory = factory;
    }

    /** The pool's recording factory, which it gets now if it has none. */
    static synchronized RecordingThreadFactory of(ThreadPoolExecutor pool) {
        ThreadFactory own = pool.getThreadFactory();
        if (own instanceof RecordingThreadFactory recording) {
            return recording;
        }
        RecordingThreadFactory recording = new RecordingThreadFactory(own);
        int earlier = pool.getPoolSize();
        List<Thread> adopted = earlier == 0 ? List.of() : namesakes(own, earlier);
        adopted.forEach(recording::record);
        pool.setThreadFactory(recording);
        return recording;
    }

    /** Threads that started before the watching can only be told by name. They are the youngest of that name. */
    @SuppressWarnings("deprecation") // threadId() is newer than Java 17.
    private static List<Thread> namesakes(ThreadFactory factory, int count) {
        String prefix = prefix(factory);
        return prefix == null
                ? List.of()
                : LiveThreads.numbered(prefix).stream()
                        .sorted(Comparator.comparingLong(Thread::getId).reversed())
                        .limit(count)
                        .toList();
    }

    /** Spring's factories say it. Any other is asked for one thread, which never starts. */
    private static @Nullable String prefix(ThreadFactory factory) {
        if (factory instanceof CustomizableThreadCreator creator) {
            return creator.getThreadNamePrefix();
        }
        Thread sample = factory.newThread(() -> {});
        return sample == null ? null : sample.getName().replaceFirst("\\d+$", "");
    }

    @Override
    public @Nullable Thread newThread(Runnable worker) {
        Thread thread = factory.newThread(worker);
        if (thread != null) {
            record(thread);
        }
        return thread;
    }

    private void record(Thread thread) {
        synchronized (made) {
            made.add(thread);
        }
    }

    List<Thread> liveThreads() {
        synchronized (made) {
            return made.stream().filter(Thread::isAlive).toList();
        }
    }
}
