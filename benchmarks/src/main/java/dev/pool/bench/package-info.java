/**
 * Measures Pool against its peers.
 *
 * <pre>
 * Main ─▶ Schedule ─▶ Forks ═▶ Trial ─▶ Workload, on one Contestant      (═▶ a fresh JVM, through JMH)
 *   │                            │
 *   └─▶ Report, Chart ◀─ Standing ◀─ Results
 * </pre>
 *
 * {@code Row} is the table itself: which figure of which workload, against whom, and the target.
 */
@NullMarked
package dev.pool.bench;

import org.jspecify.annotations.NullMarked;
