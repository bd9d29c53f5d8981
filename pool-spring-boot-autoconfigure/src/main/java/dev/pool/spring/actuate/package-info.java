/** What the actuator shows of the pools: the endpoint, its live page and health. */
@NullMarked
package dev.pool.spring.actuate;

import org.jspecify.annotations.NullMarked;
