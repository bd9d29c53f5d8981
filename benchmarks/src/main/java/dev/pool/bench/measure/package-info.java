/** Tools for making load, and for counting and naming what it gives. */
@NullMarked
package dev.pool.bench.measure;

import org.jspecify.annotations.NullMarked;
