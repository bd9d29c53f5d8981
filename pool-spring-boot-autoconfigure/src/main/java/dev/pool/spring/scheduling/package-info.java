/** What makes a pool's scheduler answer to Spring's scheduling: jobs' methods, triggers, and the JDK's scheduler type. */
@NullMarked
package dev.pool.spring.scheduling;

import org.jspecify.annotations.NullMarked;
