/**
 * Measures an adaptive pool against fixed sizes and other ways to choose, on loads whose best size differs widely.
 *
 * <pre>
 * Main ═▶ Trial ─▶ Load, on one Entrant      (═▶ a fresh JVM, which writes one file of Figures)
 *   └─▶ Report, Chart ◀─ Figures
 * </pre>
 */
@NullMarked
package dev.pool.bench.sizing;

import org.jspecify.annotations.NullMarked;
