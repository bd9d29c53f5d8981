/** Reads threads, and tells from a state and a stack what a thread waits for and where. */
@NullMarked
package dev.pool.core.diagnosis.internal.threads;

import org.jspecify.annotations.NullMarked;
