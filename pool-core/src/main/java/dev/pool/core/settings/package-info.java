/** A pool's settings as one validated value, with every default and every rule. */
@NullMarked
package dev.pool.core.settings;

import org.jspecify.annotations.NullMarked;
