/** Counts and times tasks, without making a worker wait. */
@NullMarked
package dev.pool.core.internal.stats;

import org.jspecify.annotations.NullMarked;
