/** The recent past of an executor in figures: a quarter of an hour by the second, and a day more coarsely. */
@NullMarked
package dev.pool.spring.watch.series;

import org.jspecify.annotations.NullMarked;
