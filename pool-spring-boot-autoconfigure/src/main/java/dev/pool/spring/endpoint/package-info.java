/** The {@code pools} actuator endpoint, and live tuning through it and through a configuration refresh. */
@NullMarked
package dev.pool.spring.endpoint;

import org.jspecify.annotations.NullMarked;
