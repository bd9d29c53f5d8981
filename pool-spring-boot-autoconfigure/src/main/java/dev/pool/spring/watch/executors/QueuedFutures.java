package dev.pool.spring.watch.executors;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Finds the futures in a queue, also inside the wrappers that task decorators put around them. */
final class QueuedFutures {
    private static final int MOST_WRAPPERS = 4;

    private QueuedFutures() {}

    static List<Future<?>> in(Iterable<? extends Runnable> queue, int most) {
        List<Future<?>> futures = new ArrayList<>();
        try {
            Iterator<? extends Runnable> tasks = queue.iterator();
            for (int seen = 0; seen < most && tasks.hasNext(); seen++) {
                Future<?> future = unwrap(tasks.next(), Future.class);
                if (future != null) {
                    futures.add(future);
                }
            }
        } catch (UnsupportedOperationException noIterator) {
            return List.of();
        }
        return futures;
    }

    /** The task itself or the first one that it wraps, of this type. The JDK's classes are never opened. */
    static <T> @Nullable T unwrap(Runnable task, Class<T> type) {
        return unwrap(task, type, MOST_WRAPPERS);
    }

    private static <T> @Nullable T unwrap(Runnable task, Class<T> type, int wrappers) {
        if (type.isInstance(task)) {
            return type.cast(task);
        }
        for (Field field : wrappers == 0 ? List.<Field>of() : runnableFields(task.getClass())) {
            T found = ReflectionUtils.getField(field, task) instanceof Runnable inner
                    ? unwrap(inner, type, wrappers - 1)
                    : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static List<Field> runnableFields(Class<?> wrapper) {
        return Stream.<Class<?>>iterate(wrapper, Objects::nonNull, Class::getSuperclass)
                .filter(type -> type.getClassLoader() != null)
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(field -> Runnable.class.isAssignableFrom(field.getType())
                        && !Modifier.isStatic(field.getModifiers())
                        && field.trySetAccessible())
                .toList();
    }
}
