/** The executor, its builder and its queue. The engine behind them is package-private. */
@NullMarked
package dev.pool.core;

import org.jspecify.annotations.NullMarked;
