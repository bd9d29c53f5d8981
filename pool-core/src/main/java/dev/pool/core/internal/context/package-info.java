/** What follows a task from its submitter's thread to the one that runs it. */
@NullMarked
package dev.pool.core.internal.context;

import org.jspecify.annotations.NullMarked;
