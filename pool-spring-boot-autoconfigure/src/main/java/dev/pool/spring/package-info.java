/** Pools as Spring beans: how they are made, what follows their tasks and how they drain. */
@NullMarked
package dev.pool.spring;

import org.jspecify.annotations.NullMarked;
