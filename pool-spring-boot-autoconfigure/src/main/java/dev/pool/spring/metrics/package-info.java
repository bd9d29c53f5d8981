/** The pools' Micrometer meters. */
@NullMarked
package dev.pool.spring.metrics;

import org.jspecify.annotations.NullMarked;
