/** The two kinds of pool, each put together from the packages below. */
@NullMarked
package dev.pool.core.internal.pool;

import org.jspecify.annotations.NullMarked;
