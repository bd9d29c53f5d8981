/** Two long runs that stand outside the table: what watching costs a busy server, and that a healthy one stays quiet. */
@NullMarked
package dev.pool.bench.watching;

import org.jspecify.annotations.NullMarked;
