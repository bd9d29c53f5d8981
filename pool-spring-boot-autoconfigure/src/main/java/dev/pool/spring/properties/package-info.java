/** Binds the keys under {@code pool}, and says where a refused value was set. */
@NullMarked
package dev.pool.spring.properties;

import org.jspecify.annotations.NullMarked;
