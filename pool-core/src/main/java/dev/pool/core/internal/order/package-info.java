/** The backlog: in what order waiting entries start. It knows entries, and no task. */
@NullMarked
package dev.pool.core.internal.order;

import org.jspecify.annotations.NullMarked;
