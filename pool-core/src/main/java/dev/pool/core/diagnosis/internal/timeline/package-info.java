/** What was seen of each executor over time, and what follows from that. Nothing here reads a live executor. */
@NullMarked
package dev.pool.core.diagnosis.internal.timeline;

import org.jspecify.annotations.NullMarked;
