package dev.pool.core.diagnosis;

/** An executor, or an adapter of one, that an {@link Examiner} can look at. */
@FunctionalInterface
public interface Observable {
    /** {@return what observers may read of it} */
    ExecutorView view();
}
