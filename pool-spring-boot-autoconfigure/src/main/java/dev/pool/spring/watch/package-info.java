/** Runs diagnosis over a context's pools, and keeps its findings for the log, the meters, health and the endpoint. */
@NullMarked
package dev.pool.spring.watch;

import org.jspecify.annotations.NullMarked;
