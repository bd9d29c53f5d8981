/** Sends {@code @Async} calls to the pools, each with its name and its task controls. */
@NullMarked
package dev.pool.spring.async;

import org.jspecify.annotations.NullMarked;
