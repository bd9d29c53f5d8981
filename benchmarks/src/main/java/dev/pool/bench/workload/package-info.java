/** What one fork does to a contestant. */
@NullMarked
package dev.pool.bench.workload;

import org.jspecify.annotations.NullMarked;
