/** What a pool warns of, at a bounded rate. */
@NullMarked
package dev.pool.core.internal.log;

import org.jspecify.annotations.NullMarked;
