/** A small shop. Each order is invoiced, booked, quoted for shipping and confirmed by mail, each on its own pool. */
@NullMarked
package dev.pool.sample;

import org.jspecify.annotations.NullMarked;
