package dev.pool.spring.async;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tells the pool how to treat the calls of an {@code @Async} method, or the runs of a {@code @Scheduled} one, which
 * take no key and no priority.
 *
 * <pre>
 * &#64;Async("ledger")
 * &#64;PoolTask(key = "#entry.account", runTimeout = "5s")
 * public void post(Entry entry) { ... }
 * </pre>
 *
 * <p>On a class, it serves each asynchronous method that has none of its own. The name and the timeouts may hold
 * <code>${...}</code> placeholders. What the method's pool cannot honour stops the application at startup.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface PoolTask {
    /** {@return the name in statistics and messages; by default <code>Class.method</code>} */
    String name() default "";

    /** {@return the priority, higher first; any but 0 needs <code>queue-type: priority</code>} */
    int priority() default 0;

    /**
     * Calls with equal keys run one at a time, in the order in which they were made. The key must not be null.
     *
     * @return a SpEL expression over the arguments, such as {@code #order.id} or {@code #p0}
     */
    String key() default "";

    /** {@return how long a call may wait to start, such as <code>2s</code>; by default as the pool says} */
    String queueTimeout() default "";

    /** {@return how long a call may run before it is interrupted; by default as the pool says} */
    String runTimeout() default "";

    /**
     * Marks a loop that runs until it is stopped. It is never reported as stuck, plays no part in sizing, and is
     * interrupted as soon as the application begins to shut down.
     *
     * @return whether the method is such a loop
     */
    boolean endless() default false;
}
