/** What a pool has counted and timed, as values. */
@NullMarked
package dev.pool.core.stats;

import org.jspecify.annotations.NullMarked;
