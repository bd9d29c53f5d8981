package dev.pool.core.internal.order;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which tasks can be compared with each other, and compares them without letting an exception out. */
final class Comparables {
    private static final ClassValue<Class<?>> FAMILIES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
            try {
                return readFamily(type);
            } catch (RuntimeException | LinkageError unreadableSignature) {
                return type;
            }
        }

        private Class<?> readFamily(Class<?> type) {
            for (Type implemented : type.getGenericInterfaces()) {
                if (implemented instanceof ParameterizedType generic && generic.getRawType() == Comparable.class) {
                    return generic.getActualTypeArguments()[0] instanceof Class<?> other && other.isAssignableFrom(type)
                            ? other
                            : type;
                }
            }
            return Stream.<Class<?>>concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                    .filter(parent -> parent != Comparable.class && Comparable.class.isAssignableFrom(parent))
                    .findFirst()
                    .<Class<?>>map(this::get)
                    .orElse(type);
        }
    };

    private Comparables() {}

    /** The {@code T} of the task's {@code Comparable<T>}, or else the type that declares it; null for a plain task. */
    static @Nullable Class<?> family(Object task) {
        return task instanceof Comparable ? FAMILIES.get(task.getClass()) : null;
    }

    /** Tasks whose comparison throws count as equal, and so keep their arrival order. */
    @SuppressWarnings("unchecked")
    static int compare(Object left, Object right) {
        try {
            return ((Comparable<Object>) left).compareTo(right);
        } catch (Throwable incomparable) {
            return 0;
        }
    }
}
