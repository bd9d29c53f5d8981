/** The pools that are measured, and how each is set up. */
@NullMarked
package dev.pool.bench.contestant;

import org.jspecify.annotations.NullMarked;
