/** Routes that provoke each finding, in pools that the shop does not use, and recover from it. */
@NullMarked
package dev.pool.sample.faults;

import org.jspecify.annotations.NullMarked;
