/** Finds the executors that are not ours, and reads each through a small adapter. Tasks pass through none of it. */
@NullMarked
package dev.pool.spring.watch.executors;

import org.jspecify.annotations.NullMarked;
