/**
 * Says what is wrong with an executor, and what to change. An {@link dev.pool.core.diagnosis.Examiner} looks at their views;
 * everything after that is a pure function of what it saw.
 */
@NullMarked
package dev.pool.core.diagnosis;

import org.jspecify.annotations.NullMarked;
