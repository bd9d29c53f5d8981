/** Due times in, tasks out: the jobs of a scheduler, from when they are accepted until they fire on the engine. */
@NullMarked
package dev.pool.core.internal.schedule;

import org.jspecify.annotations.NullMarked;
