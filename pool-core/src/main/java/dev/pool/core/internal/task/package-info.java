/** Tasks and their futures, from submission to their one outcome. */
@NullMarked
package dev.pool.core.internal.task;

import org.jspecify.annotations.NullMarked;
