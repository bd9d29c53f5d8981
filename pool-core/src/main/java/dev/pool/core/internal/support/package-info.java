/** Small tools that every layer may use. They know nothing of pools. */
@NullMarked
package dev.pool.core.internal.support;

import org.jspecify.annotations.NullMarked;
