/** The health indicator {@code pools}. Boot 4 moved the health types, so each Boot has a small adapter. */
@NullMarked
package dev.pool.spring.health;

import org.jspecify.annotations.NullMarked;
