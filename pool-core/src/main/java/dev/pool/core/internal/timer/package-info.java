/** Alarms of any kind, the one thread that rings them, and helper threads for whatever that thread must not do. */
@NullMarked
package dev.pool.core.internal.timer;

import org.jspecify.annotations.NullMarked;
