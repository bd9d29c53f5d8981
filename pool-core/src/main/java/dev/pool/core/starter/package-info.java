/** What the Spring Boot starter needs beyond the API. It is exported to the starter alone, and may change at any time. */
@NullMarked
package dev.pool.core.starter;

import org.jspecify.annotations.NullMarked;
