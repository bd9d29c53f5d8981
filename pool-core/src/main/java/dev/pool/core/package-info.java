/** The executor, its builder and its queue. */
@NullMarked
package dev.pool.core;

import org.jspecify.annotations.NullMarked;
