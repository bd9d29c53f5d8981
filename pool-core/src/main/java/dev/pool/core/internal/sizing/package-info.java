/**
 * Finds an adaptive pool's size: readings in, a thread target out. Nothing here reads a clock, starts a thread or
 * changes a value, so a simulation can drive it. {@link dev.pool.core.internal.sizing.Controller} has the design.
 */
@NullMarked
package dev.pool.core.internal.sizing;

import org.jspecify.annotations.NullMarked;
