/** Ranks everything that has a say in a pool's settings, at startup and while the pool runs. */
@NullMarked
package dev.pool.spring.tuning;

import org.jspecify.annotations.NullMarked;
