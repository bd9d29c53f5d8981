/** Workers, admission and termination. It runs entries, and knows no task. */
@NullMarked
package dev.pool.core.internal.engine;

import org.jspecify.annotations.NullMarked;
