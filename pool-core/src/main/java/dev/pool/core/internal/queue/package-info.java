/** Storage for waiting elements, and the protocol that wakes whoever waits for them. It knows no pool. */
@NullMarked
package dev.pool.core.internal.queue;

import org.jspecify.annotations.NullMarked;
