package dev.pool.core.diagnosis;

import dev.pool.core.settings.Setting;
import dev.pool.core.stats.ExecutorSnapshot;
import dev.pool.core.stats.JobStats;
import dev.pool.core.stats.QueuedTask;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Future;

/**
 * What observers read of an executor of any kind. Each answers what it can: the defaults say "unknown". No method
 * changes the executor, and any thread may call them.
 */
public interface ExecutorView {
    /** {@return the name under which it is reported} */
    String name();

    /** {@return its figures now} */
    ExecutorSnapshot snapshot();

    /** {@return what a fix puts before the first key that it names, such as {@code pool.executors.mail.}} */
    String keyPrefix();

    /**
     * Names a setting for a fix.
     *
     * @param setting which one
     * @return what this executor's owner calls it
     */
    default String key(Setting setting) {
        return setting.key();
    }

    /**
     * Describes the waiting tasks, if the executor knows who submitted them.
     *
     * @param most how many to describe at most
     * @param nanoTime the instant up to which their waits count, such as a snapshot's
     * @return the first of them, roughly in the order in which they will start
     */
    default List<QueuedTask> queuedTasks(int most, long nanoTime) {
        return List.of();
    }

    /**
     * Stands in for {@link #queuedTasks} where the submitters are unknown.
     *
     * @param most how many waiting tasks to look at
     * @return those of them that are futures
     */
    default List<Future<?>> queuedFutures(int most) {
        return List.of();
    }

    /** {@return of a scheduler, the job that has been due longest and has not started; its wait is its lateness} */
    default Optional<QueuedTask> overdueJob() {
        return Optional.empty();
    }

    /** {@return of one of our schedulers, a row for each periodic job} */
    default Optional<List<JobStats>> jobs() {
        return Optional.empty();
    }

    /** {@return of one of our schedulers, how many tasks are scheduled} */
    default OptionalInt scheduled() {
        return OptionalInt.empty();
    }

    /** {@return its live threads, busy or not, if its snapshots do not list the running tasks} */
    default List<Thread> threads() {
        return List.of();
    }

    /**
     * Tells the busy ones among {@link #threads} from the rest.
     *
     * @param stack a thread's stack, innermost first
     * @return whether that thread waits for work, or does a chore such as accepting connections
     */
    default boolean isIdle(List<StackTraceElement> stack) {
        return false;
    }

    /** {@return the name of the web server, such as {@code Tomcat}, if this is its request pool} */
    default Optional<String> server() {
        return Optional.empty();
    }
}
