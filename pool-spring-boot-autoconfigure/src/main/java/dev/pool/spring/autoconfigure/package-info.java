/** Wires the other packages into an application. Nothing imports it. */
@NullMarked
package dev.pool.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
