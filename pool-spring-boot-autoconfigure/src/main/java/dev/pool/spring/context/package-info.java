/** What follows a task from its submitter: the MDC, the trace and the user. Public only for the starter's own use. */
@NullMarked
package dev.pool.spring.context;

import org.jspecify.annotations.NullMarked;
