/** What a pool counts and times, and the snapshot that reports it. */
@NullMarked
package dev.pool.core.stats;

import org.jspecify.annotations.NullMarked;
