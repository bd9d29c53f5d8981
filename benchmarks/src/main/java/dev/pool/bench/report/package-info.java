/** The kept results, and the tables and the chart that are made of them. */
@NullMarked
package dev.pool.bench.report;

import org.jspecify.annotations.NullMarked;
