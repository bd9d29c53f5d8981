/** Serves the live page's files, which are resources of this package, and tells the page its CSRF token. */
@NullMarked
package dev.pool.spring.page;

import org.jspecify.annotations.NullMarked;
